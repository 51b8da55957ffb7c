/* What the drop-ins of all families of DOOM share, in zonekit's own tags.
 * SPDX-License-Identifier: MIT
 *
 * The headers of this folder hold definitions, and a program compiles one family's once, as its
 * z_zone.c. There the compiler checks them against the engine's own tags and prototypes.
 * The engine's interface has no handle, so this file keeps global state. */
#ifndef ZONEKIT_DROPIN_ADAPTER_H
#define ZONEKIT_DROPIN_ADAPTER_H

#include "zonekit/doom.h"

#include <limits.h>

#ifdef __GNUC__
#define DROPIN_RARE __attribute__((cold, noinline))
#else
#define DROPIN_RARE
#endif

typedef struct dropin_family {
    /* Never returns, so it is called only once the heap's lock is released. Knows %s and %i. */
    void (*stop)(const char *format, ...);
    /* The one pool of a port that does not call Z_Configure(). */
    unsigned char *(*zone_base)(int *size);
    const zone_policy *policy; /* for a configuration without one */
    bool never_move;           /* whatever the configuration says */
    /* By zonekit's tag, up to ZONE_TAG_MAX: the engine's, or 0. NULL if they are the same. */
    const uint8_t *tags;
} dropin_family;

/* Each family defines this. */
static inline dropin_family dropin_this_family(void);

static struct {
    zone_heap *heap;
    zone_config config;
    zone_pool_config only_pool;
} dropin;

static DROPIN_RARE void dropin_stop_on(zone_status status, const char *where)
{
    if (status != ZONE_OK) {
        dropin_this_family().stop("%s: %s", where, zone_status_text(status));
    }
}

static inline void *dropin_or_stop(void *block, int size)
{
    if (block == NULL) {
        const zone_stats stats = zone_get_stats(dropin.heap, ZONE_ALL_POOLS);
        dropin_this_family().stop(
            "Z_Malloc: failed on allocation of %i bytes: %s (%i unpinned, largest gap %i)", size,
            zone_status_text(zone_last_error(dropin.heap).status),
            (int)(stats.free_bytes + stats.cached_bytes), (int)stats.largest_possible);
    }
    return block;
}

static inline void *dropin_allocate(size_t size, int tag, void **owner)
{
    /* zone_alloc() would link short cuts that serve only heaps without cache. */
    return dropin_or_stop(zone_alloc_aligned(dropin.heap, 0, size, tag, owner), (int)size);
}

static inline void dropin_free(void *block)
{
    dropin_stop_on(zone_free_checked(dropin.heap, block), "Z_Free");
}

static int dropin_available_bytes(size_t pool)
{
    const zone_stats stats = zone_get_stats(dropin.heap, pool);
    const size_t bytes = stats.free_bytes + stats.cached_bytes;
    return bytes < INT_MAX ? (int)bytes : INT_MAX;
}

DROPIN_RARE void Z_Init(void)
{
    const dropin_family family = dropin_this_family();
    if (dropin.heap != NULL) {
        return;
    }
    if (dropin.config.pool_count == 0) {
        int size = 0;
        dropin.only_pool.base = family.zone_base(&size);
        dropin.only_pool.size = size > 0 ? (size_t)size : 0;
        dropin.config.pools = &dropin.only_pool;
        dropin.config.pool_count = 1;
    }
    if (dropin.config.policy == NULL) {
        dropin.config.policy = family.policy;
    }
    if (family.never_move) {
        dropin.config.never_move = true;
    }
    dropin.heap = zone_init(&dropin.config);
    if (dropin.heap == NULL) {
        family.stop("Z_Init: pools overlap or are too small");
    }
}

void Z_CheckHeap(void)
{
    dropin_stop_on(zone_check(dropin.heap), "Z_CheckHeap");
}

void Z_Configure(const zone_config *config)
{
    dropin.config = *config;
    dropin.heap = NULL;
}

zone_heap *Z_Heap(void)
{
    return dropin.heap;
}

void Z_Upkeep(void)
{
    (void)zone_upkeep(dropin.heap, ZONE_DEFAULT_UPKEEP_BYTES);
}

void Z_GetFreeMemory(int *first, int *others)
{
    *first = dropin_available_bytes(0);
    *others = dropin_available_bytes(ZONE_ALL_POOLS) - *first;
}

#endif
