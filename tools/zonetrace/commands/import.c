#include "trace/import/import.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/lines.h"
#include "common/support/memory.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "zonetrace/commands/arguments.h"
#include "zonetrace/commands/commands.h"

static char *default_output(const char *input)
{
    const char *name = strcmp(input, "-") == 0 ? "imported" : path_base_name(input);
    const char *dot = strrchr(name, '.');
    return format_text("%.*s.ztrace",
                       (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

static bool import_file(file_arguments *arguments, FILE *input, failure *why)
{
    output *out = output_open(arguments->output, why);
    if (!out) {
        return false;
    }
    FILE *trace = output_stream(out);
    failure warning = {""};
    arguments->import.label = path_base_name(arguments->input);
    const bool imported = isatty(fileno(trace))
                              ? fail(why, "a trace is binary: it cannot go to a terminal")
                              : import_trace(input, trace, &arguments->import, &warning, why) ||
                                    fail_within(why, "%s", arguments->input);
    if (!output_close(out, imported, why)) {
        return false;
    }
    if (warning.text[0]) {
        fail_within(&warning, "warning: %s", arguments->input);
        report_failure(&warning);
    }
    if (strcmp(arguments->output, "-") != 0) {
        char *word = shell_word(arguments->output);
        fprintf(stderr, "Wrote %s\nNext: zonereplay fit %s\n", printable(arguments->output).text,
                word);
        free(word);
    }
    return true;
}

int import_command(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"output", OPTION_OUTPUT, "TRACE", 0,
         "Where to write (default: FILE's name with .ztrace, in the working folder)", 0},
        {"format", OPTION_FORMAT, "FORMAT", 0,
         "text, capture, rep or mtrace (default: judged by the first line)", 0},
        {"frame-calls", OPTION_FRAME_CALLS, "N", 0,
         "rep and mtrace have no frames: count N calls as one (default: 100)", 0},
        {0},
    };
    file_arguments arguments = parse_file_arguments(
        argc, argv, options, "FILE",
        "Make a trace of the text that 'zonetrace export' writes, a console log with a device's "
        "capture in it, a malloc-lab .rep file or a glibc mtrace log. FILE may be - for standard "
        "input.\vAn input that has lost its end gives a warning and a trace marked incomplete, "
        "which zonereplay never reports as fitting.");
    char *fallback = default_output(arguments.input);
    arguments.output = arguments.output ? arguments.output : fallback;
    failure why;
    FILE *input = input_open(arguments.input, &why);
    const bool done = input && import_file(&arguments, input, &why);
    if (input) {
        fclose(input);
    }
    free(fallback);
    return done ? EXIT_SUCCESS : report_failure(&why);
}
