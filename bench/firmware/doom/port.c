/* The bundled engine's port to QEMU's mps2-an386. It plays demo1 as `zonetrace run --demo demo1`
 * does, and ends with a line of JSON. */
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
#include "probe/wrap.h"
#include "zonekit/doom.h"

static uint32_t frames;

#ifdef OWN_ZONE
#define Z_Upkeep() ((void)0)
#else
/* What every retag takes is the game's, as with the engine's own zone. */
WRAP(void, Z_ChangeTag2, void *block, int tag, const char *file, int line)
{
    if (!zone_use_again(Z_Heap(), block, tag)) {
        const account before = counters_switch(ACCOUNT_ALLOCATOR);
        REAL(Z_ChangeTag2)(block, tag, file, line);
        counters_switch(before);
    }
}

WRAP(void, zonekit_copy_words, void *to, const void *from, zone_word bytes)
{
    const account before = counters_switch(ACCOUNT_ALLOCATOR);
    REAL(zonekit_copy_words)(to, from, bytes);
    counters_switch(before);
}
#endif

void DG_Init(void)
{
    singletics = true;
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
    counters_switch(ACCOUNT_UPKEEP);
    Z_Upkeep();
    counters_switch(ACCOUNT_NONE);
    counters_end_frame(gamestate == GAME_IN_LEVEL);
    frames++;
    const uint64_t hash = state_hash_update();
    if (!demoplayback) {
        finish(hash);
    }
    counters_switch(ACCOUNT_GAME);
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
