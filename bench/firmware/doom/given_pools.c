/* Starts the port on pools that its arguments give: -pools FAST SLOW, in bytes of at most 2M,
 * beside the engine's own, such as -iwad FILE. The engine's own zone has only the first pool. */
#include <stdio.h>
#include <stdlib.h>

#include "counters.h"
#include "doom/engine/doomgeneric.h"
#include "doom/engine/symbols.h"
#include "probe/wrap.h"
#include "zonekit/doom.h"

static zone_pool_config pools[] = {{.base = (void *)0x20000000}, {.base = (void *)0x20200000}};

#ifdef WITH_HINTS
static const zone_hint hints[] = {
#include "doom1.hints"
};
#define HINTS .hints = hints, .hint_count = sizeof hints / sizeof *hints
#else
#define HINTS .hints = NULL
#endif

#ifdef OWN_ZONE
#define Z_Configure(config) ((void)(config))

WRAP(void *, I_ZoneBase, int *size)
{
    *size = (int)pools[0].size;
    return pools[0].base;
}
#endif

int main(int argc, char **argv)
{
    myargc = argc;
    myargv = argv;
    const int sizes = M_CheckParmWithArgs("-pools", 2);
    if (sizes == 0) {
        puts("-pools FAST SLOW is missing");
        return EXIT_FAILURE;
    }
    pools[0].size = strtoul(argv[sizes + 1], NULL, 10);
    pools[1].size = strtoul(argv[sizes + 2], NULL, 10);
    const zone_config config = {.pools = pools, .pool_count = pools[1].size > 0 ? 2 : 1, HINTS};
    Z_Configure(&config);
    counters_start();
    doomgeneric_Create(argc, argv);
    return EXIT_FAILURE; /* the game ends in DG_DrawFrame() */
}
