/* The library's native API on one pool. */
#ifndef ZONEKIT_FIRMWARE_SUBJECT_H
#define ZONEKIT_FIRMWARE_SUBJECT_H

#include "zonekit/zone.h"

static inline void *subject_start(void *arena, size_t size)
{
    static zone_pool_config pool;
    static const zone_config config = {.pools = &pool, .pool_count = 1};
    pool.base = arena;
    pool.size = size;
    return zone_init(&config);
}

static inline void *subject_alloc(void *heap, size_t size)
{
    return zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
}

static inline void subject_free(void *heap, void *block)
{
    zone_free(heap, block);
}

#endif
