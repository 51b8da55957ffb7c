#include "zonetrace/launch/game.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/command.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "doom/engine/game.h"
#include "doom/wad/wad.h"
#include "probe/protocol.h"

enum { SKILL_MAX = 5, DEFAULT_SKILL = 4, DEFAULT_TIMEOUT_SECONDS = 30 };

enum {
    KEY_SCENARIO = 0x7100,
    KEY_DEMO,
    KEY_FILE,
    KEY_SKILL,
    KEY_MAPS,
    KEY_FRAMES,
    KEY_ENGINE,
    KEY_TIMEOUT,
    KEY_VERBOSE
};

static const struct argp_option options[] = {
    {"scenario", KEY_SCENARIO, "NAME", 0,
     "attract (the default): title pages and demos, until the loop starts over; tour: a scripted "
     "visit to every map",
     0},
    {"demo", KEY_DEMO, "FILE", 0, "Play one demo: a .lmp file, or a lump such as demo1", 0},
    {"file", KEY_FILE, "PWAD", 0, "Add a PWAD; may be repeated", 0},
    {"skill", KEY_SKILL, "N", 0, "Tour on this skill, 1 to 5 (default 4, Ultra-Violence)", 0},
    {"maps", KEY_MAPS, "LIST", 0, "Tour only these maps, such as E1M1,E1M5 or MAP07", 0},
    {"frames", KEY_FRAMES, "N", 0, "Stop after this many frames", 0},
    {"engine", KEY_ENGINE, "EXE", 0,
     "A doomgeneric build with the hook linked in, instead of the bundled engine", 0},
    {"timeout", KEY_TIMEOUT, "TIME", 0,
     "Give up on an engine that is silent this long (default 30s)", 0},
    {"verbose", KEY_VERBOSE, NULL, 0, "Show the engine's own output on stderr", 0},
    {0}};

/* Appends the names, in capitals and without spaces. */
static bool add_maps(game *play, const char *list, failure *why)
{
    char *names = copy_text(list);
    for (char *letter = names; *letter != '\0'; letter++) {
        *letter = (char)(*letter == ',' ? ' ' : toupper((unsigned char)*letter));
    }
    char *cursor = names;
    for (const char *name = next_word(&cursor); name != NULL; name = next_word(&cursor)) {
        char *longer =
            play->maps == NULL ? copy_text(name) : format_text("%s,%s", play->maps, name);
        free(play->maps);
        play->maps = longer;
    }
    free(names);
    return play->maps != NULL || fail(why, "--maps needs the name of a map, such as E1M1");
}

static bool parse_positive(const char *option, const char *text, uint64_t limit, uint64_t *count,
                           failure *why)
{
    return (parse_count(text, limit, count, why) && *count > 0) ||
           fail(why, "%s takes a number from 1 to %" PRIu64 ", not '%s'", option, limit, text);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature */
static error_t parse_option(int key, char *text, struct argp_state *state)
{
    game *play = state->input;
    failure why;
    bool valid = true;
    switch (key) {
    case ARGP_KEY_INIT:
        play->timeout = DEFAULT_TIMEOUT_SECONDS;
        break;
    case ARGP_KEY_ARG:
        valid = play->wad_name == NULL ||
                fail(&why, "'%s' is a second WAD; add a PWAD with --file", text);
        play->wad_name = text;
        break;
    case KEY_SCENARIO:
        play->scenario_name = text;
        break;
    case KEY_DEMO:
        valid = play->demo == NULL || fail(&why, "--demo can be given only once");
        play->demo = text;
        break;
    case KEY_FILE:
        ARRAY_PUSH(&play->pwad_names, text);
        break;
    case KEY_SKILL:
        valid = parse_positive("--skill", text, SKILL_MAX, &play->skill, &why);
        break;
    case KEY_MAPS:
        valid = add_maps(play, text, &why);
        break;
    case KEY_FRAMES:
        valid = parse_positive("--frames", text, INT32_MAX, &play->frames, &why);
        break;
    case KEY_ENGINE:
        play->engine = text;
        break;
    case KEY_TIMEOUT:
        valid = parse_seconds(text, 1, &play->timeout, &why) &&
                (play->timeout > 0 || fail(&why, "--timeout must be more than 0"));
        break;
    case KEY_VERBOSE:
        play->verbose = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    if (!valid) {
        exit_with_failure(&why);
    }
    return 0;
}

const struct argp game_argp = {.options = options, .parser = parse_option};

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

static char *find_wad(const char *name, wad_role role, failure *why)
{
    char *path = wad_find(name, why);
    if (path != NULL && !wad_check(path, role, NULL, why)) {
        free(path);
        return NULL;
    }
    return path;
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
    size_t size = 0;
    FILE *text = must_have(open_memstream(&play->description, &size));
    fputs(path_base_name(play->wad_path), text);
    for (size_t i = 0; i < play->pwad_paths.count; i++) {
        fprintf(text, " + %s", path_base_name(play->pwad_paths.items[i]));
    }
    if (play->scenario == SCENARIO_DEMO) {
        fprintf(text, ", %s", path_base_name(play->demo));
    } else {
        fputs(play->scenario == SCENARIO_TOUR ? ", tour" : ", attract", text);
    }
    if (play->maps != NULL) {
        fprintf(text, " of %s", play->maps);
    }
    if (play->skill != 0) {
        fprintf(text, " on skill %" PRIu64, play->skill);
    }
    if (play->frames != 0) {
        fprintf(text, ", first %" PRIu64 " frames", play->frames);
    }
    fclose(text);
}

bool game_resolve(game *play, failure *why)
{
    if (play->wad_name == NULL) {
        return fail(why, "name the WAD to play, such as doom1.wad");
    }
    if (!choose_scenario(play, why)) {
        return false;
    }
    play->wad_path = find_wad(play->wad_name, WAD_AS_IWAD, why);
    if (play->wad_path == NULL) {
        return false;
    }
    for (size_t i = 0; i < play->pwad_names.count; i++) {
        char *path = find_wad(play->pwad_names.items[i], WAD_AS_PWAD, why);
        if (path == NULL) {
            return false;
        }
        ARRAY_PUSH(&play->pwad_paths, path);
    }
    if (play->demo != NULL && !find_demo(play, why)) {
        return false;
    }
    describe(play);
    return true;
}

static bool link_file(const char *target, const char *folder, const char *name, failure *why)
{
    char *path = format_text("%s/%s", folder, name);
    const bool linked =
        symlink(target, path) == 0 || fail(why, "cannot write in %s: %s", folder, strerror(errno));
    free(path);
    return linked;
}

/* The name tells the engine which game it is, and only the ending makes it a WAD. */
static char *iwad_link_name(const game *play)
{
    const char *name = path_base_name(play->wad_path);
    return format_text("./%s%s", name, path_has_extension(name, ".wad") ? "" : ".wad");
}

static void add_option(argument_list *arguments, const char *name, char *value)
{
    ARRAY_PUSH(arguments, copy_text(name));
    ARRAY_PUSH(arguments, value);
}

bool game_stage(const game *play, const char *folder, argument_list *arguments, failure *why)
{
    char *iwad = iwad_link_name(play);
    add_option(arguments, "-iwad", iwad);
    bool staged = link_file(play->wad_path, folder, iwad, why);
    if (play->pwad_paths.count > 0) {
        ARRAY_PUSH(arguments, copy_text("-file"));
    }
    for (size_t i = 0; staged && i < play->pwad_paths.count; i++) {
        char *pwad = format_text("./added-%zu.wad", i + 1);
        ARRAY_PUSH(arguments, pwad);
        staged = link_file(play->pwad_paths.items[i], folder, pwad, why);
    }
    if (play->demo_path != NULL) {
        add_option(arguments, "-demolump", copy_text(WIRE_DEMO_LUMP));
        staged = staged && link_file(play->demo_path, folder, WIRE_DEMO_FILE, why);
    } else if (play->demo != NULL) {
        add_option(arguments, "-demolump", copy_text(play->demo));
    }
    if (play->scenario == SCENARIO_TOUR) {
        add_option(arguments, "-tour",
                   format_text("%" PRIu64, play->skill != 0 ? play->skill : DEFAULT_SKILL));
    }
    if (play->maps != NULL) {
        add_option(arguments, "-maps", copy_text(play->maps));
    }
    add_option(arguments, "-frames", format_text("%" PRIu64, play->frames));
    return staged;
}

void game_free(game *play)
{
    for (size_t i = 0; i < play->pwad_paths.count; i++) {
        free(play->pwad_paths.items[i]);
    }
    free(play->pwad_paths.items);
    free(play->pwad_names.items);
    free(play->maps);
    free(play->wad_path);
    free(play->demo_path);
    free(play->description);
}
