/* Prints the bytes that the heap keeps for a pinned block without an owner, for a cached
 * block, and for two pools of the Spresense's sizes. */
#include <stdio.h>
#include <stdlib.h>

#include "zonekit/zone.h"

enum { PAYLOAD = 64 };

static size_t overhead(zone_heap *heap, int tag, void **owner)
{
    zone_block_info info;
    if (!zone_block_get_info(heap, zone_alloc(heap, PAYLOAD, tag, owner), &info)) {
        exit(EXIT_FAILURE);
    }
    return info.span - PAYLOAD;
}

int main(void)
{
    static _Alignas(8) unsigned char fast[589824];
    static _Alignas(8) unsigned char slow[654988];
    static const zone_pool_config pools[] = {{.base = fast, .size = sizeof fast},
                                             {.base = slow, .size = sizeof slow}};
    static const zone_config config = {.pools = pools, .pool_count = 2};
    static void *owner;
    zone_heap *const heap = zone_init(&config);
    const size_t control = zone_get_stats(heap, ZONE_ALL_POOLS).control_bytes;
    const size_t pinned = overhead(heap, ZONE_TAG_STATIC, NULL);
    const size_t cached = overhead(heap, ZONE_TAG_CACHE, &owner);
    printf("%zu %zu %zu\n", pinned, cached, control);
    return EXIT_SUCCESS;
}
