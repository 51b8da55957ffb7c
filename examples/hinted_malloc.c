/* The C library's heap over two RAMs, for any program, with hints that choose between them. */
#include <zonekit/malloc.h>

static unsigned char sram[128 * 1024];
static unsigned char psram[4096 * 1024]; /* your linker script puts this in external RAM */

static const zone_hint hints[] = {
#include "program.hints"
};

zone_heap *zone_malloc_heap(void)
{
    static const zone_pool_config pools[] = {
        {.base = sram, .size = sizeof sram},
        {.base = psram, .size = sizeof psram, .cache_size = 32 * 1024},
    };
    static const zone_config config = {
        .pools = pools,
        .pool_count = 2,
        .hints = hints,
        .hint_count = sizeof hints / sizeof hints[0],
    };
    static zone_heap *heap;
    if (heap == NULL) {
        heap = zone_init(&config);
    }
    return heap;
}
