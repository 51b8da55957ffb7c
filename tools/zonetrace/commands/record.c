/* zonetrace record */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/command.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonetrace/collect/engine_trace.h"
#include "zonetrace/collect/program_trace.h"
#include "zonetrace/commands/commands.h"
#include "zonetrace/launch/progress.h"

typedef struct record_options {
    game play;
    const char *output;
    bool no_accesses;
    ARRAY_OF(const char *) program; /* with its arguments; empty to record DOOM */
} record_options;

enum { KEY_OUTPUT = 'o', KEY_NO_ACCESSES = 0x100, KEY_PROGRAM };

static const struct argp_option option_list[] = {
    {"output", KEY_OUTPUT, "FILE", 0,
     "Where to write the trace (default: doom1.ztrace for doom1.wad, doom1-tour.ztrace for its "
     "tour, "
     "and so on)",
     0},
    {"no-accesses", KEY_NO_ACCESSES, NULL, 0,
     "Do not count memory accesses. This is faster, but leaves the cost of slow RAM unknown", 0},
    {"program", KEY_PROGRAM, "EXE", 0,
     "Record your own program, built with `pkg-config zonekit-recordable`, in place of DOOM", 0},
    {0}};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature */
static error_t parse_option(int key, char *text, struct argp_state *state)
{
    record_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->play;
        return 0;
    case KEY_OUTPUT:
        options->output = text;
        return 0;
    case KEY_NO_ACCESSES:
        options->no_accesses = true;
        return 0;
    case KEY_PROGRAM:
        if (options->program.count > 0) {
            exit_with_usage_error("--program can be given only once");
        }
        ARRAY_PUSH(&options->program, text);
        return 0;
    case ARGP_KEY_ARG: /* these come after all options */
        if (options->program.count == 0) {
            return ARGP_ERR_UNKNOWN;
        }
        ARRAY_PUSH(&options->program, text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&game_argp, 0, "What to play:", 1}, {0}};

static const struct argp parser = {
    .options = option_list,
    .parser = parse_option,
    .args_doc = "WAD\n--program EXE [-- ARGUMENT...]",
    .doc = "Play DOOM without a display, and record how it uses its zone. The trace holds for any "
           "memory budget.\vWAD is a path, or a name that is looked up in the working folder, "
           "DOOMWADDIR, DOOMWADPATH and the usual folders.",
    .children = children};

static void put_stem(FILE *out, const char *separator, const char *path)
{
    const char *name = path_base_name(path);
    const char *dot = strrchr(name, '.');
    fputs(separator, out);
    for (const char *letter = name; *letter != '\0' && letter != dot; letter++) {
        fputc(tolower((unsigned char)*letter), out);
    }
}

/* Another scenario gets another name, so that it does not replace the attract loop's trace. */
static char *default_output(const game *play)
{
    char *name = NULL;
    size_t size = 0;
    FILE *out = must_have(open_memstream(&name, &size));
    put_stem(out, "", play->wad_path);
    for (size_t i = 0; i < play->pwad_paths.count; i++) {
        put_stem(out, "-", play->pwad_paths.items[i]);
    }
    if (play->scenario != SCENARIO_ATTRACT) {
        put_stem(out, "-", play->scenario == SCENARIO_DEMO ? play->demo : "tour");
    }
    fputs(".ztrace", out);
    fclose(out);
    return name;
}

static FILE *stream_for_result(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ? stderr : stdout;
}

static void print_next_step(FILE *out, const char *path, const char *options)
{
    fprintf(out, "Wrote %s\n", printable(path).text);
    char *word = shell_word(path);
    fprintf(out, "Next: zonereplay %s %s\n", word, options);
    free(word);
}

static void print_result(const session *run, const game *play, const char *path,
                         const engine_totals *totals)
{
    FILE *out = stream_for_result(path);
    fprintf(out, "Recorded %s: %s frames, %s level%s%s.\n", printable(play->description).text,
            format_count(totals->frames).text, format_count(totals->levels).text,
            totals->levels == 1 ? "" : "s",
            session_counts_accesses(run) ? "" : ", without access counts");
    if (session_skipped_maps(run)[0] != '\0') {
        fprintf(out, "Left out: %s.\n", printable(session_skipped_maps(run)).text);
    }
    print_next_step(out, path, "--pools 576K,640K --plot fragmentation.png");
}

static bool record(const record_options *options, const char *path, failure *why)
{
    const session_options wanted = {.play = &options->play,
                                    .mode = "record",
                                    .activity = "Recording",
                                    .count_accesses = !options->no_accesses};
    session *run = session_start(&wanted, why);
    output *file = run == NULL ? NULL : output_open(path, why);
    bool recorded = false;
    if (file != NULL) {
        engine_totals totals;
        recorded =
            write_engine_trace(run, options->play.description, output_stream(file), &totals, why);
        recorded = output_close(file, recorded, why);
        progress_clear();
        if (recorded) {
            print_result(run, &options->play, path, &totals);
        }
    }
    session_end(run);
    return recorded;
}

static bool has_doom_options(const game *play)
{
    return play->pwad_names.count > 0 || play->scenario_name != NULL || play->demo != NULL ||
           play->engine != NULL || play->maps != NULL || play->skill != 0 || play->frames != 0;
}

static bool record_own_program(record_options *options, failure *why)
{
    if (has_doom_options(&options->play)) {
        return fail(why, "the options for what to play are DOOM's, and do not go with --program");
    }
    const char *given = options->program.items[0];
    char *executable = format_text("%s%s", strchr(given, '/') != NULL ? "" : "./", given);
    char *path = options->output != NULL ? copy_text(options->output)
                                         : format_text("%s.ztrace", path_base_name(given));
    options->program.items[0] = executable;
    ARRAY_PUSH(&options->program, NULL);
    output_protect_input(executable);
    output *file = output_open(path, why);
    uint64_t frames = 0;
    const bool recorded =
        file != NULL && output_close(file,
                                     record_program(options->program.items, !options->no_accesses,
                                                    output_stream(file), &frames, why),
                                     why);
    if (recorded) {
        FILE *out = stream_for_result(path);
        fprintf(out, "Recorded %s: %s frames.\n", printable(given).text, format_count(frames).text);
        print_next_step(out, path, "--pools SIZE,SIZE");
    }
    free(path);
    free(executable);
    return recorded;
}

static bool record_doom(record_options *options, failure *why)
{
    if (!game_resolve(&options->play, why)) {
        return false;
    }
    char *path =
        options->output != NULL ? copy_text(options->output) : default_output(&options->play);
    const bool recorded = record(options, path, why);
    free(path);
    return recorded;
}

int record_command(int argc, char **argv)
{
    record_options options = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    failure why;
    const bool recorded = options.program.count > 0 ? record_own_program(&options, &why)
                                                    : record_doom(&options, &why);
    free((void *)options.program.items);
    game_free(&options.play);
    return recorded ? EXIT_SUCCESS : report_failure(&why);
}
