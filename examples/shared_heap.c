/* The C library's heap inside DOOM's zone. */
#include "examples.h"

#include <zonekit/doom.h>
#include <zonekit/malloc.h>

static unsigned char fast_ram[320 * 1024];
static unsigned char slow_ram[2048 * 1024]; /* room for DG_ScreenBuffer too */

zone_heap *zone_malloc_heap(void)
{
    static const zone_pool_config pools[] = {
        {.base = fast_ram, .size = sizeof fast_ram},
        {.base = slow_ram, .size = sizeof slow_ram},
    };
    if (Z_Heap() == NULL) {
        const zone_config config = {.pools = pools, .pool_count = 2};
        Z_Configure(&config);
        Z_Init(); /* the engine's own call, later, keeps this heap */
    }
    return Z_Heap();
}
