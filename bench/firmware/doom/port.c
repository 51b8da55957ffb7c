/* The bundled engine's port to QEMU's mps2-an386, with the Spresense's two pools. It plays
 * demo1 as `zonetrace run --demo demo1` does, and ends with a line of JSON.
 * The arguments are the engine's, such as -iwad FILE. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "counters.h"
#include "doom/engine/doomgeneric.h"
#include "doom/engine/game.h"
#include "doom/engine/state_hash.h"
#include "doom/engine/symbols.h"
#include "zonekit/doom.h"

static const zone_pool_config pools[] = {
    {.base = (void *)0x20000000, .size = 589824},
    {.base = (void *)0x20200000, .size = 654988},
};

#ifdef WITH_HINTS
static const zone_hint hints[] = {
#include "doom1.hints"
};
#define HINTS .hints = hints, .hint_count = sizeof hints / sizeof *hints
#else
#define HINTS .hints = NULL
#endif

static uint32_t frames;

int main(int argc, char **argv)
{
    const zone_config config = {.pools = pools, .pool_count = sizeof pools / sizeof *pools, HINTS};
    Z_Configure(&config);
    doomgeneric_Create(argc, argv);
    return EXIT_FAILURE; /* the game ends in DG_DrawFrame() */
}

void DG_Init(void)
{
    singletics = true;
    counters_start();
}

static _Noreturn void finish(uint64_t hash)
{
    printf("\n{\"state_hash\": \"%08" PRIx32 "%08" PRIx32 "\", ", (uint32_t)(hash >> 32),
           (uint32_t)hash);
    counters_print();
    puts("}");
    exit(EXIT_SUCCESS);
}

void DG_DrawFrame(void)
{
    Z_Upkeep();
    counters_end_frame(gamestate == GAME_IN_LEVEL);
    frames++;
    const uint64_t hash = state_hash_update();
    if (!demoplayback) {
        finish(hash);
    }
    counters_begin_frame();
}

/* The engine asks for keys before each tic: the moment to start the demo. */
int DG_GetKey(int *pressed, unsigned char *key)
{
    *pressed = false;
    *key = 0;
    if (gametic == 0) {
        advancedemo = false;
        G_DeferedPlayDemo("demo1");
    }
    return false;
}

/* Each frame is one tic, however long it takes. */
uint32_t DG_GetTicksMs(void)
{
    return 1 + (frames * 1000 + GAME_TICS_PER_SECOND - 1) / GAME_TICS_PER_SECOND;
}

void DG_SleepMs(uint32_t ms)
{
    (void)ms;
}

void DG_SetWindowTitle(const char *title)
{
    (void)title;
}

/* The engine links this, and semihosting has no such call. */
int mkdir(const char *path, mode_t mode)
{
    (void)path;
    (void)mode;
    errno = ENOSYS;
    return -1;
}
