/* The scenarios that the engine plays by itself: demos, and the attract loop. */
#include "probe/doom/scenario.h"

#include <stdio.h>
#include <string.h>

#include "doom/engine/symbols.h"
#include "probe/channel.h"
#include "probe/wrap.h"

enum { DEMO_BYTES_PER_TIC = 4, ATTRACT_DEMOS_MAX = 4, TITLE_PAGE_TICS = 300 };

static const char *demo_lump;
static int expected_tics = 1;

static int tics_of_demo(const char *name)
{
    const int lump = W_CheckNumForName(name);
    return lump < 0 ? 0 : W_LumpLength(lump) / DEMO_BYTES_PER_TIC;
}

static double share_of_tics(void)
{
    return gametic < expected_tics ? (double)gametic / expected_tics : 1;
}

static bool attract_start_tic(void)
{
    for (int number = 1; gametic == 0 && number <= ATTRACT_DEMOS_MAX; number++) {
        char name[GAME_NAME_LENGTH + 1];
        snprintf(name, sizeof name, "demo%d", number);
        const int tics = tics_of_demo(name);
        expected_tics += tics == 0 ? 0 : tics + TITLE_PAGE_TICS;
    }
    return true;
}

static bool attract_is_over(void)
{
    static bool left_title;
    left_title = left_title || demosequence > 0;
    return left_title && demosequence == 0;
}

static bool demo_start_tic(void)
{
    if (gametic != 0) {
        return true;
    }
    if (W_CheckNumForName(demo_lump) < 0) {
        probe_abort("there is no demo file or lump named %s", demo_lump);
    }
    expected_tics += tics_of_demo(demo_lump);
    advancedemo = false;
    G_DeferedPlayDemo(demo_lump);
    return true;
}

static bool demo_is_over(void)
{
    return !demoplayback;
}

/* Asked for a map that it lacks, the game takes the nearest one. */
void scenario_check_map(const map *entered)
{
    if (demo_lump == NULL || demoplayback || demobuffer == NULL ||
        demo_is_before_1_4(demobuffer->version)) {
        return;
    }
    const map wanted = map_numbered(demobuffer->episode, demobuffer->map);
    if (strcmp(wanted.name, entered->name) != 0 || W_CheckNumForName(wanted.name) < 0) {
        probe_abort("the demo is of %s, and the WAD has no such map", wanted.name);
    }
}

/* Chocolate Doom plays longtics from a file only; doomgeneric from a lump too. */
WRAP(int, D_NonVanillaPlayback, int is_longtics, int lump, const char *feature)
{
    (void)lump;
    (void)feature;
    return is_longtics;
}

/* Adds a user's demo as the last file. -file would not do: the shareware game refuses it. */
WRAP(void, W_GenerateHashTable, void)
{
    if (demo_lump != NULL && strcmp(demo_lump, WIRE_DEMO_LUMP) == 0) {
        W_AddFile(WIRE_DEMO_FILE);
    }
    REAL(W_GenerateHashTable)();
}

const scenario *scenario_choose(void)
{
    static const scenario attract = {attract_start_tic, attract_is_over, share_of_tics};
    static const scenario demo = {demo_start_tic, demo_is_over, share_of_tics};
    demo_lump = engine_argument("-demolump", NULL);
    if (demo_lump != NULL) {
        return &demo;
    }
    return engine_argument("-tour", NULL) != NULL ? &tour_scenario : &attract;
}
