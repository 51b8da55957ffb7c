#include "trace/import/import.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/lines.h"
#include "common/support/options.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonetrace/commands/commands.h"
#include "zonetrace/launch/logged_callers.h"

static char *default_output(const char *input)
{
    const char *name = strcmp(input, "-") == 0 ? "imported" : path_base_name(input);
    const char *dot = strrchr(name, '.');
    return format_text("%.*s.ztrace",
                       (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

static void print_warnings(const char *source, char *lines)
{
    for (const char *line; (line = strsep(&lines, "\n")) != NULL && *line;) {
        failure warning;
        fail(&warning, "%s", line);
        fail_within(&warning, "warning: %s", source);
        report_failure(&warning);
    }
}

static bool import_file(const import_options *options, const char *source, FILE *input,
                        const char *target, failure *why)
{
    output *out = output_open(target, why);
    if (!out) {
        return false;
    }
    FILE *trace = output_stream(out);
    g_autoptr(GString) warnings = g_string_new("");
    const bool imported =
        isatty(fileno(trace))
            ? fail(why, "a trace is binary: it cannot go to a terminal")
            : import_trace(input, trace, options, warnings, why) || fail_within(why, "%s", source);
    if (!output_close(out, imported, why)) {
        return false;
    }
    print_warnings(source, warnings->str);
    if (strcmp(target, "-") != 0) {
        g_autofree char *word = shell_word(target);
        fprintf(stderr, "Wrote %s\nNext: zonereplay fit %s\n", printable(target).text, word);
    }
    return true;
}

static bool read_frame_calls(void *options, const char *text, failure *why)
{
    uint64_t count = 0;
    const bool valid = parse_count(text, UINT32_MAX, &count, why) && count > 0;
    ((import_options *)options)->calls_per_frame = (uint32_t)count;
    return valid || fail(why, "--frame-calls: '%s' is not a count of 1 or more", text);
}

int import_command(int argc, char **argv)
{
    const char *target = NULL;
    import_options options = {IMPORT_DETECT, .calls_per_frame = IMPORT_DEFAULT_CALLS_PER_FRAME};
    logged_callers callers = {0};
    const option_spec own[] = {
        {"output", "TRACE",
         "Where to write (default: FILE's name with .ztrace, in the working folder)", 'o',
         .text = &target},
        {"format", "FORMAT",
         "text, capture, rep, mtrace, esp-idf or heaptrack (default: judged by the content)", 'f',
         .choice = &options.format, .what = "format", .choices = import_format_names,
         .most = IMPORT_DETECT},
        {"frame-calls", "N", "Logs of malloc() have no frames: count N calls as one (default: 100)",
         .read = read_frame_calls, .context = &options},
        {"elf", "FILE",
         "The program or firmware, built with -g, which gives the callers of an mtrace log or an "
         "ESP-IDF dump their function and line. Repeat it for shared libraries",
         .words = &callers.paths},
        {"wrapper", "FUNCTION",
         "As for 'zonetrace record': the call site is this function's caller, if the log has that",
         .words = &options.wrappers}};
    command_line line = {
        "FILE",
        .doc = "Make a trace of the text that 'zonetrace export' writes, a console log with a "
               "device's capture or an ESP-IDF heap_trace_dump() in it, a malloc-lab .rep file, a "
               "glibc mtrace log or heaptrack's data. FILE may be compressed with gzip or zstd, "
               "and may be - for standard input.\v"
               "An input that has lost its end gives a warning and a trace marked incomplete, "
               "which zonereplay never reports as fitting. What a log cannot tell is named in a "
               "warning, and again in each replay."};
    ADD_OPTIONS(&line, own);
    const char *source = parse_file_command(&line, argc, argv);
    g_autofree char *fallback = default_output(source);
    options.label = path_base_name(source);
    failure why;
    options.find_caller = callers.paths.count > 0 ? logged_callers_find : NULL;
    options.context = &callers;
    g_autoptr(FILE) input = input_open(source, &why);
    const bool done = input && logged_callers_open(&callers, &options.wrappers, &why) &&
                      import_file(&options, source, input, target ? target : fallback, &why);
    logged_callers_close(&callers);
    free((void *)options.wrappers.items);
    return done ? EXIT_SUCCESS : report_failure(&why);
}
