/* zonetrace record */
#include <string.h>

#include "common/report/report.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "zonetrace/collect/traces.h"
#include "zonetrace/commands/commands.h"
#include "zonetrace/launch/engine.h"
#include "zonetrace/launch/program.h"
#include "zonetrace/launch/progress.h"

typedef struct record_options {
    game play;
    const char *output;
    const char *program; /* NULL to record DOOM; otherwise the operands are its arguments */
    executable_wishes wishes;
    bool no_accesses;
} record_options;

static void add_stem(GString *out, const char *separator, const char *path)
{
    const char *name = path_base_name(path);
    const char *dot = strrchr(name, '.');
    g_autofree char *stem = g_ascii_strdown(name, dot != NULL ? dot - name : -1);
    g_string_append_printf(out, "%s%s", separator, stem);
}

/* Another scenario gets another name, so that it does not replace the attract loop's trace. */
static char *default_output(const record_options *options)
{
    const game *play = &options->play;
    if (options->program != NULL) {
        return format_text("%s.ztrace", path_base_name(options->program));
    }
    GString *name = g_string_new("");
    add_stem(name, "", play->wad_path);
    for (size_t i = 0; i < play->pwad_paths.count; i++) {
        add_stem(name, "-", play->pwad_paths.items[i]);
    }
    if (play->scenario != SCENARIO_ATTRACT) {
        add_stem(name, "-", play->scenario == SCENARIO_DEMO ? play->demo : "tour");
    }
    return g_string_free(g_string_append(name, ".ztrace"), false);
}

static bool resolve_program(record_options *options, failure *why)
{
    game *play = &options->play;
    for (size_t i = 0; i < play->arguments.count; i++) {
        ARRAY_PUSH(&play->operands, play->arguments.items[i]);
    }
    options->wishes.frame_limit = (uint32_t)play->frames;
    GString *description = g_string_new(path_base_name(options->program));
    for (size_t i = 0; i < play->operands.count; i++) {
        g_string_append_printf(description, " %s", play->operands.items[i]);
    }
    play->description = g_string_free(description, false);
    output_protect_input(options->program);
    return (!play->has_doom_option && !play->sound) ||
           fail(why, "the options for what to play are DOOM's, and do not go with --program");
}

static bool resolve_game(record_options *options, failure *why)
{
    return options->wishes.frame_function == NULL
               ? game_resolve(&options->play, why)
               : fail(why, "--frame goes with --program; the hook ends a frame in DG_DrawFrame()");
}

static session *start(const record_options *options, failure *why)
{
    const game *play = &options->play;
    const engine_options wanted = {play, "record", "Recording",
                                   .count_accesses = !options->no_accesses,
                                   .wrappers = options->wishes.wrappers};
    return options->program == NULL
               ? engine_start(&wanted, why)
               : program_start(options->program, &play->operands, &options->wishes,
                               wanted.count_accesses, play->timeout, why);
}

static bool write_trace(const record_options *options, session *run, FILE *file,
                        recorded_totals *totals, failure *why)
{
    trace_header header = {WIRE_POINTER_SIZE, .has_accesses = run->counts_accesses,
                           .has_lines = run->counts_accesses};
    g_strlcpy(header.program, run->options.program, sizeof header.program);
    g_strlcpy(header.description, options->play.description, sizeof header.description);
    g_autoptr(GByteArray) early = g_byte_array_new();
    if (options->program != NULL && !collect_program_header(run, &header, early, why)) {
        return false;
    }
    trace_writer *writer = trace_writer_open(file, &header, why);
    const bool written =
        writer != NULL &&
        (options->program != NULL ? collect_program_trace(run, &header, early, writer, totals, why)
                                  : collect_engine_trace(run, writer, totals, why)) &&
        trace_writer_finish(writer, why);
    trace_writer_free(writer);
    progress_clear();
    return written;
}

static void print_result(const record_options *options, const session *run, const char *path,
                         const recorded_totals *totals)
{
    FILE *out = path_is_stdout(path) ? stderr : stdout;
    const bool is_doom = options->program == NULL;
    fprintf(out, "Recorded %s: %s",
            printable(is_doom ? options->play.description : options->program).text,
            format_number_of(totals->frames, "frame").text);
    if (is_doom) {
        fprintf(out, ", %s%s", format_number_of(totals->levels, "level").text,
                run->counts_accesses ? "" : ", without access counts");
    }
    fputs(".\n", out);
    if (run->skipped->len > 0) {
        fprintf(out, "Left out: %s.\n", printable(run->skipped->str).text);
    }
    g_autofree char *word = shell_word(path);
    fprintf(out, "Wrote %s\nNext: zonereplay %s%s%s\n", printable(path).text, is_doom ? "" : "fit ",
            word, is_doom ? " --pools 576K,640K --plot fragmentation.png" : "");
}

static bool record(const record_options *options, failure *why)
{
    g_autofree char *path =
        options->output != NULL ? g_strdup(options->output) : default_output(options);
    output *file = output_open(path, why);
    session *run = file != NULL ? start(options, why) : NULL;
    recorded_totals totals = {0};
    const bool written =
        run != NULL && write_trace(options, run, output_stream(file), &totals, why);
    const bool recorded = output_close(file, written, why);
    if (written && recorded) {
        print_result(options, run, path, &totals);
    }
    session_end(run);
    return recorded;
}

int record_command(int argc, char **argv)
{
    record_options options = {0};
    const option_spec own[] = {
        {"output", "FILE",
         "Where to write the trace (default: doom1.ztrace for doom1.wad, doom1-tour.ztrace for its "
         "tour, and so on)",
         'o', .text = &options.output},
        {"no-accesses", NULL,
         "Do not count memory accesses. This is faster, but leaves the cost of slow RAM unknown",
         .given = &options.no_accesses},
        {"program", "EXE",
         "Record your own program, built with `pkg-config zonekit-recordable`: one on the native "
         "API or on malloc() alone, or any DOOM on its drop-in. "
         "It has no time limit unless --timeout gives one",
         .text = &options.program, .if_twice = "can be given only once"},
        {"frame", "FUNCTION",
         "With --program: each call of this function ends a frame, in place of zone_upkeep()",
         .word = &options.wishes.frame_function, .if_twice = "can be given only once"},
        {"wrapper", "FUNCTION",
         "This function allocates for its caller, whose line is the call site. With ! before it, "
         "it does not. May have * and ?, "
         "and may be repeated",
         .words = &options.wishes.wrappers}};
    command_line line = {
        "WAD [-- ARGUMENT...]\n--program EXE [-- ARGUMENT...]",
        .doc =
            "Play DOOM without a display, and record how it uses its zone. The trace holds for any "
            "memory budget.\vWAD is a path, or a name that is looked up in the working folder, "
            "DOOMWADDIR, DOOMWADPATH and the usual folders."};
    ADD_OPTIONS(&line, own);
    add_game_options(&line, &options.play);
    parse_game_command(&line, &options.play, argc, argv);

    failure why;
    const bool resolved =
        options.program != NULL ? resolve_program(&options, &why) : resolve_game(&options, &why);
    const bool recorded = resolved && record(&options, &why);
    game_free(&options.play);
    free(options.wishes.wrappers.items);
    return recorded ? EXIT_SUCCESS : report_failure(&why);
}
