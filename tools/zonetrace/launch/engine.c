#include "zonetrace/launch/engine.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/printable.h"
#include "trace/trace.h"
#include "zonetrace/launch/progress.h"

enum { DEFAULT_SKILL = 4, DEFAULT_TIMEOUT_SECONDS = 30 };

static char *find_engine(const engine_options *options, failure *why)
{
    const char *given = options->play->engine;
    g_autofree char *bundled = libexec_path(options->count_accesses ? "doom" : "doom-uncounted");
    char *path = realpath(given != NULL ? given : bundled, NULL);
    if (path == NULL && given != NULL) {
        fail(why, "cannot run the engine %s: %s", given, strerror(errno));
    } else if (path == NULL) {
        fail(why, "this build has no bundled engine: run scripts/quickstart, or give --engine");
    }
    return path;
}

static bool link_file(const char *target, const char *folder, const char *name, failure *why)
{
    g_autofree char *path = format_text("%s/%s", folder, name);
    return symlink(target, path) == 0 ||
           fail(why, "cannot write in %s: %s", folder, strerror(errno));
}

static void add_number(GStrvBuilder *arguments, const char *option, uint64_t number)
{
    g_autofree char *digits = format_text("%" PRIu64, number);
    g_strv_builder_add_many(arguments, option, digits, NULL);
}

/* Links the game's files into `folder`, and appends the arguments that play it there. */
static bool stage_game(const game *play, const char *folder, GStrvBuilder *arguments, failure *why)
{
    /* The name tells the engine which game it is, and only the ending makes it a WAD. */
    const char *name = path_base_name(play->wad_path);
    g_autofree char *iwad =
        format_text("./%s%s", name, path_has_extension(name, ".wad") ? "" : ".wad");
    g_strv_builder_add_many(arguments, "-iwad", iwad, play->pwad_paths.count > 0 ? "-file" : NULL,
                            NULL);
    bool staged = link_file(play->wad_path, folder, iwad, why);
    for (size_t i = 0; staged && i < play->pwad_paths.count; i++) {
        g_autofree char *pwad = format_text("./added-%zu.wad", i + 1);
        g_strv_builder_add(arguments, pwad);
        staged = link_file(play->pwad_paths.items[i], folder, pwad, why);
    }
    if (play->demo != NULL) {
        g_strv_builder_add_many(arguments, "-demolump",
                                play->demo_path != NULL ? WIRE_DEMO_LUMP : play->demo, NULL);
    }
    if (play->scenario == SCENARIO_TOUR) {
        add_number(arguments, "-tour", play->skill != 0 ? play->skill : DEFAULT_SKILL);
    }
    if (play->maps != NULL) {
        g_strv_builder_add_many(arguments, "-maps", play->maps, NULL);
    }
    if (play->sound) {
        g_strv_builder_add(arguments, "-mixsound");
    }
    if (play->screen != NULL) {
        g_strv_builder_add_many(arguments, "-screen", play->screen, NULL);
    }
    add_number(arguments, "-frames", play->frames);
    for (size_t i = 0; i < play->arguments.count; i++) {
        g_strv_builder_add(arguments, play->arguments.items[i]);
    }
    return staged &&
           (play->demo_path == NULL || link_file(play->demo_path, folder, WIRE_DEMO_FILE, why));
}

static bool write_heap(const engine_options *options, const char *folder, failure *why)
{
    g_autofree char *path = format_text("%s/" WIRE_HEAP_FILE, folder);
    output *file = output_open(path, why);
    if (file == NULL) {
        return false;
    }
    fwrite(options->heap, sizeof *options->heap, 1, output_stream(file));
    if (options->heap->hint_count > 0) {
        fwrite(options->hints, sizeof(zone_hint), options->heap->hint_count, output_stream(file));
    }
    return output_close(file, true, why);
}

/* A good run is over at WIRE_END, so it never comes here. */
static bool judge(session *run, const char *silence, failure *why)
{
    if (silence != NULL && !run->greeted) {
        return fail(why, "%s lacks the hook, or hangs at start-up: it has not answered in %s",
                    run->options.program, silence);
    }
    if (silence != NULL) {
        return fail(why, "the engine hangs: it has been silent for %s (see --timeout)", silence);
    }
    int status = 0;
    process_wait(&run->child, &status, why);
    if (*run->last_words.text != '\0') {
        return fail(why, "the engine stopped: %s", run->last_words.text);
    }
    if (status > 128) {
        return fail(why, "the engine crashed: %s%s", strsignal(status - 128),
                    run->crash_place.text);
    }
    if (!run->greeted) {
        return fail(why, "%s lacks the hook: build it with the flags of `pkg-config zonekit-hook`",
                    run->options.program);
    }
    return status == 0 && fail(why, "the engine quit before the end of the scenario");
}

static void print_skipped(const char *map, int signal, const session *run)
{
    const char *last_words = run->last_words.text;
    const char *cause = signal != 0           ? strsignal(signal)
                        : *last_words != '\0' ? last_words
                                              : "it quit";
    progress_clear();
    fprintf(stderr, "Skipped %s, which the engine cannot run: %s%s\n", printable(map).text,
            printable(cause).text, printable(run->crash_place.text).text);
}

session *engine_start(const engine_options *options, failure *why)
{
    const game *play = options->play;
    g_autofree char *engine = find_engine(options, why);
    char *folder = engine != NULL ? scratch_folder_create(why) : NULL;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, engine, WIRE_ENGINE_OPTION, options->mode,
                            options->count_accesses ? NULL : "-nocounts", NULL);
    if (folder == NULL || !stage_game(play, folder, arguments, why) ||
        (options->heap != NULL && !write_heap(options, folder, why))) {
        scratch_folder_remove(folder);
        return NULL;
    }
    g_auto(GStrv) argv = g_strv_builder_end(arguments);
    const double timeout = play->timeout > 0 ? play->timeout : DEFAULT_TIMEOUT_SECONDS;
    const session_options wanted = {.argv = (const char *const *)argv,
                                    .program = play->engine != NULL
                                                   ? g_intern_string(path_base_name(engine))
                                                   : TRACE_BUNDLED_ENGINE,
                                    .subject = "the engine",
                                    .activity = options->activity,
                                    .scratch = folder,
                                    .hello_timeout = timeout,
                                    .timeout = timeout,
                                    .shows_output = play->verbose && options->activity != NULL,
                                    .count_accesses = options->count_accesses,
                                    .wishes = {.wrappers = options->wrappers},
                                    .judge = judge,
                                    .on_skipped = options->activity != NULL ? print_skipped : NULL};
    return session_start(&wanted, why);
}
