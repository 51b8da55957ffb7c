#include "zonetrace/launch/game.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "doom/engine/game.h"
#include "doom/wad/wad.h"

enum { SKILL_MAX = 5, SCREEN_SIDE_MAX = 4096 };

/* Appends the names, in capitals and without spaces. */
static bool read_maps(void *context, const char *list, failure *why)
{
    game *play = context;
    g_autofree char *names = g_strdelimit(g_ascii_strup(list, -1), ",", ' ');
    for (char *cursor = names, *name; (name = next_word(&cursor)) != NULL;) {
        g_autofree char *earlier = play->maps;
        play->maps = earlier == NULL ? g_strdup(name) : format_text("%s,%s", earlier, name);
    }
    return play->maps != NULL || fail(why, "--maps needs the name of a map, such as E1M1");
}

static bool parse_positive(const char *option, const char *text, uint64_t limit, uint64_t *count,
                           failure *why)
{
    return (parse_count(text, limit, count, why) && *count > 0) ||
           fail(why, "%s takes a number from 1 to %" PRIu64 ", not '%s'", option, limit, text);
}

static bool read_skill(void *skill, const char *text, failure *why)
{
    return parse_positive("--skill", text, SKILL_MAX, skill, why);
}

static bool read_frames(void *frames, const char *text, failure *why)
{
    return parse_positive("--frames", text, INT32_MAX, frames, why);
}

static bool read_timeout(void *seconds, const char *text, failure *why)
{
    return parse_seconds(text, 1, seconds, why) &&
           (*(double *)seconds > 0 || fail(why, "--timeout must be more than 0"));
}

static bool read_screen(void *screen, const char *text, failure *why)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    uint64_t width = 0;
    uint64_t height = 0;
    if (g_strv_length(sides) != 2 || !parse_count(sides[0], SCREEN_SIDE_MAX, &width, why) ||
        !parse_count(sides[1], SCREEN_SIDE_MAX, &height, why) || width < GAME_WIDTH ||
        height < GAME_HEIGHT) {
        return fail(why, "--screen takes a size from %dx%d to %dx%d, not '%s'", GAME_WIDTH,
                    GAME_HEIGHT, SCREEN_SIDE_MAX, SCREEN_SIDE_MAX, text);
    }
    g_autofree char *plain = format_text("%" PRIu64 "x%" PRIu64, width, height);
    *(const char **)screen = g_intern_string(plain);
    return true;
}

void add_game_options(command_line *line, game *play)
{
    option_spec of_doom[] = {
        {.help = "What to play:", .group = 2},
        {"scenario", "NAME",
         "attract (the default): title pages and demos, until the loop starts over; tour: a "
         "scripted visit to every map",
         .text = &play->scenario_name},
        {"demo", "FILE", "Play one demo: a .lmp file, or a lump such as demo1", .text = &play->demo,
         .if_twice = "can be given only once"},
        {"file", "PWAD", "Add a PWAD; may be repeated", .words = &play->pwad_names},
        {"skill", "N", "Tour on this skill, 1 to 5 (default 4, Ultra-Violence)", .read = read_skill,
         .context = &play->skill},
        {"maps", "LIST", "Tour only these maps, such as E1M1,E1M5 or MAP07", .read = read_maps,
         .context = play},
        {"sound", NULL, "Have the bundled engine load and mix sound effects",
         .given = &play->sound},
        {"screen", "WxH",
         "Have the bundled engine take a 32-bit screen from malloc() and fill it, as doomgeneric "
         "does at 640x400",
         .read = read_screen, .context = &play->screen},
        {"engine", "EXE",
         "A doomgeneric build with the hook linked in, instead of the bundled engine",
         .text = &play->engine}};
    const option_spec of_any_program[] = {
        {"frames", "N", "Stop after this many frames", .read = read_frames,
         .context = &play->frames},
        {"timeout", "TIME", "Give up on an engine that is silent this long (default 30s)",
         .read = read_timeout, .context = &play->timeout},
        {"verbose", NULL, "Show the engine's own output on stderr", .given = &play->verbose},
        {.words = &play->operands}};
    for (option_spec *it = of_doom; it < of_doom + COUNT_OF(of_doom); it++) {
        it->given = it->given != NULL ? it->given : &play->has_doom_option;
    }
    ADD_OPTIONS(line, of_doom);
    ADD_OPTIONS(line, of_any_program);
}

void parse_game_command(command_line *line, game *play, int argc, char **argv)
{
    int own_count = 0;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0) {
        own_count++;
    }
    for (int i = own_count + 1; i < argc; i++) {
        ARRAY_PUSH(&play->arguments, argv[i]);
    }
    parse_command_line(line, own_count, argv);
}

static bool choose_scenario(game *play, failure *why)
{
    static const char *const names[] = {[SCENARIO_ATTRACT] = "attract", [SCENARIO_TOUR] = "tour"};
    const bool shapes_tour = play->skill != 0 || play->maps != NULL;
    size_t chosen = shapes_tour ? SCENARIO_TOUR : SCENARIO_ATTRACT;
    if (play->scenario_name != NULL &&
        !choose_word("scenario", play->scenario_name, names, COUNT_OF(names), &chosen, why)) {
        return false;
    }
    if (play->demo != NULL && (play->scenario_name != NULL || shapes_tour)) {
        return fail(why,
                    "a demo sets its own map and skill: leave out --scenario, --maps and --skill");
    }
    if (shapes_tour && chosen != SCENARIO_TOUR) {
        return fail(why, "--maps and --skill apply to the tour, not to the attract loop");
    }
    play->scenario = play->demo != NULL ? SCENARIO_DEMO : (scenario_kind)chosen;
    return true;
}

/* The path is interned. */
static const char *find_wad(const char *name, wad_role role, failure *why)
{
    g_autofree char *path = wad_find(name, why);
    return path != NULL && wad_check(path, role, NULL, why) ? g_intern_string(path) : NULL;
}

static bool find_demo(game *play, failure *why)
{
    const bool could_be_lump =
        strlen(play->demo) <= GAME_NAME_LENGTH && strpbrk(play->demo, "./") == NULL;
    play->demo_path = realpath(play->demo, NULL);
    if (play->demo_path == NULL) {
        return could_be_lump || fail(why, "cannot open %s: %s", play->demo, strerror(errno));
    }
    output_protect_input(play->demo_path);
    return demo_check(play->demo, NULL, why);
}

static void describe(game *play)
{
    GString *text = g_string_new(path_base_name(play->wad_path));
    for (size_t i = 0; i < play->pwad_paths.count; i++) {
        g_string_append_printf(text, " + %s", path_base_name(play->pwad_paths.items[i]));
    }
    if (play->scenario == SCENARIO_DEMO) {
        g_string_append_printf(text, ", %s", path_base_name(play->demo));
    } else {
        g_string_append(text, play->scenario == SCENARIO_TOUR ? ", tour" : ", attract");
    }
    if (play->maps != NULL) {
        g_string_append_printf(text, " of %s", play->maps);
    }
    if (play->skill != 0) {
        g_string_append_printf(text, " on skill %" PRIu64, play->skill);
    }
    if (play->sound) {
        g_string_append(text, ", with sound");
    }
    if (play->screen != NULL) {
        g_string_append_printf(text, ", on a %s screen", play->screen);
    }
    for (size_t i = 0; i < play->arguments.count; i++) {
        g_string_append_printf(text, "%s %s", i == 0 ? ", with" : "", play->arguments.items[i]);
    }
    if (play->frames != 0) {
        g_string_append_printf(text, ", first %" PRIu64 " frames", play->frames);
    }
    play->description = g_string_free(text, false);
}

bool game_resolve(game *play, failure *why)
{
    if (play->operands.count == 0 && play->arguments.count == 1) { /* a WAD's name, after "--" */
        ARRAY_PUSH(&play->operands, play->arguments.items[--play->arguments.count]);
    }
    if (play->operands.count == 0) {
        return fail(why, "name the WAD to play, such as doom1.wad");
    }
    if (play->operands.count > 1) {
        return fail(why, "'%s' is a second WAD; add a PWAD with --file", play->operands.items[1]);
    }
    if (play->engine != NULL && (play->sound || play->screen != NULL)) {
        const char *what = play->sound ? "sound" : "screen";
        return fail(why, "--%s is the bundled engine's; another has the %s that it is built with",
                    what, what);
    }
    if (play->engine != NULL) {
        output_protect_input(play->engine);
    }
    play->wad_name = play->operands.items[0];
    if (!choose_scenario(play, why)) {
        return false;
    }
    play->wad_path = find_wad(play->wad_name, WAD_AS_IWAD, why);
    if (play->wad_path == NULL) {
        return false;
    }
    for (size_t i = 0; i < play->pwad_names.count; i++) {
        const char *path = find_wad(play->pwad_names.items[i], WAD_AS_PWAD, why);
        if (path == NULL) {
            return false;
        }
        ARRAY_PUSH(&play->pwad_paths, path);
    }
    if (play->demo != NULL && !find_demo(play, why)) {
        return false;
    }
    describe(play);
    /* Chocolate Doom stops without a patch that is no part of this game; doomgeneric needs none. */
    if (g_ascii_strcasecmp(path_base_name(play->wad_path), "chex.wad") == 0) {
        ARRAY_PUSH(&play->arguments, "-nodeh");
    }
    return true;
}

void game_free(game *play)
{
    free(play->pwad_paths.items);
    free(play->pwad_names.items);
    free(play->operands.items);
    free(play->arguments.items);
    free(play->maps);
    free(play->demo_path);
    free(play->description);
}
