#include <stdlib.h>

#include "common/support/output.h"
#include "trace/import/text_form.h"
#include "zonetrace/commands/arguments.h"
#include "zonetrace/commands/commands.h"

int export_command(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"output", OPTION_OUTPUT, "FILE", 0, "Write to FILE instead of standard output", 0},
        {0},
    };
    const file_arguments arguments =
        parse_file_arguments(argc, argv, options, "TRACE",
                             "Write a trace as text, an event a line, which 'zonetrace import' "
                             "turns into the same trace again.");
    failure why;
    trace_reader *reader = trace_reader_open(arguments.input, &why);
    output *out = reader ? output_open(arguments.output ? arguments.output : "-", &why) : NULL;
    const bool done = out && output_close(out, export_text(reader, output_stream(out), &why), &why);
    trace_reader_free(reader);
    return done ? EXIT_SUCCESS : report_failure(&why);
}
