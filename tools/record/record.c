/* zonetrace record */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "record/commands.h"
#include "record/progress.h"
#include "record/transcript.h"
#include "support/output.h"
#include "support/paths.h"
#include "support/text.h"
#include "support/units.h"

typedef struct record_options {
    game play;
    const char *output;
    bool no_accesses;
} record_options;

enum { KEY_OUTPUT = 'o', KEY_NO_ACCESSES = 0x100 };

static const struct argp_option option_list[] = {
    {"output", KEY_OUTPUT, "FILE", 0,
     "Where to write the trace (default: doom1.ztrace for doom1.wad, doom1-tour.ztrace for its "
     "tour, "
     "and so on)",
     0},
    {"no-accesses", KEY_NO_ACCESSES, NULL, 0,
     "Do not count memory accesses. This is faster, but leaves the cost of slow RAM unknown", 0},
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
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&game_argp, 0, "What to play:", 1}, {0}};

static const struct argp parser = {
    .options = option_list,
    .parser = parse_option,
    .args_doc = "WAD",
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

static void print_result(const session *run, const game *play, const char *path,
                         const transcript_totals *totals)
{
    FILE *out = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ? stderr : stdout;
    fprintf(out, "Recorded %s: %s frames, %s level%s%s.\n", printable(play->description).text,
            format_count(totals->frames).text, format_count(totals->levels).text,
            totals->levels == 1 ? "" : "s",
            session_counts_accesses(run) ? "" : ", without access counts");
    if (session_skipped_maps(run)[0] != '\0') {
        fprintf(out, "Left out: %s.\n", printable(session_skipped_maps(run)).text);
    }
    fprintf(out, "Wrote %s\n", printable(path).text);
    const char *quote = strpbrk(path, " \t\"$&;<>|()*?`#") != NULL ? "'" : "";
    fprintf(out, "Next: zonereplay %s%s%s --pools 576K,640K --plot fragmentation.png\n", quote,
            printable(path).text, quote);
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
        transcript_totals totals;
        recorded = transcribe(run, options->play.description, output_stream(file), &totals, why);
        recorded = output_close(file, recorded, why);
        progress_clear();
        if (recorded) {
            print_result(run, &options->play, path, &totals);
        }
    }
    session_end(run);
    return recorded;
}

int record_command(int argc, char **argv)
{
    record_options options = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    failure why;
    bool recorded = game_resolve(&options.play, &why);
    if (recorded) {
        char *path =
            options.output != NULL ? copy_text(options.output) : default_output(&options.play);
        recorded = record(&options, path, &why);
        free(path);
    }
    game_free(&options.play);
    return recorded ? EXIT_SUCCESS : report_failure(&why);
}
