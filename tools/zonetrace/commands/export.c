#include <stdlib.h>

#include "common/support/options.h"
#include "common/support/output.h"
#include "trace/import/text_form.h"
#include "zonetrace/commands/commands.h"

int export_command(int argc, char **argv)
{
    const char *target = "-";
    const option_spec own[] = {
        {"output", "FILE", "Write to FILE instead of standard output", 'o', .text = &target}};
    command_line line = {"TRACE", .doc = "Write a trace as text, an event a line, which 'zonetrace "
                                         "import' turns into the same trace again."};
    ADD_OPTIONS(&line, own);
    const char *input = parse_file_command(&line, argc, argv);
    failure why;
    trace_reader *reader = trace_reader_open(input, &why);
    output *out = reader ? output_open(target, &why) : NULL;
    const bool done = out && output_close(out, export_text(reader, output_stream(out), &why), &why);
    trace_reader_free(reader);
    return done ? EXIT_SUCCESS : report_failure(&why);
}
