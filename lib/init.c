/* Building a heap in the caller's pools. */
#include "bins.h"
#include "checks.h"

#define POOL_RECORD_BYTES round_to_unit(sizeof(zone_pool))
#define HEAP_RECORD_BYTES round_to_unit(sizeof(zone_heap))
#define END_MARK_BYTES SPAN_UNIT

static bool pools_overlap(const zone_config *config)
{
    const zone_pool_config *const end = config->pools + config->pool_count;
    for (const zone_pool_config *a = config->pools; a != end; ++a) {
        for (const zone_pool_config *b = config->pools; b != end; ++b) {
            if (a != b && b->size != 0 && (uintptr_t)b->base - (uintptr_t)a->base < a->size) {
                return true;
            }
        }
    }
    return false;
}

/* Lays out a pool after `reserved` bytes of other records. NULL if no block would fit. */
static zone_pool *create_pool(const zone_pool_config *config, zone_word reserved)
{
    const zone_word base = address_of(config->base);
    const zone_word size =
        (zone_word)(config->size < MAX_POOL_BYTES ? config->size : MAX_POOL_BYTES);
    const zone_word record = round_to_unit(base) + reserved;
    const zone_word start = record + POOL_RECORD_BYTES;
    if (base == 0 || size < start - base + MIN_SPAN + END_MARK_BYTES) {
        return NULL;
    }
    const zone_word end = ((base + size) & ~(SPAN_UNIT - 1)) - END_MARK_BYTES;
    zonekit_open_pool(base, size);
    memset(pointer_to(record - reserved), 0, reserved + POOL_RECORD_BYTES);

    zone_pool *const pool = pointer_to(record);
    pool->frontier = pool->start = start;
    pool->first_stray = NO_ADDRESS;
    pool->end = end;
    pool->reserve_start = config->reserve < end - start ? end - (zone_word)config->reserve : start;
    pool->plain_limit = config->exclusive ? 0 : pool->reserve_start;
    pool->base = base;
    pool->size = size;
    pool->caps = config->caps;
    poke(start, 0);
    poke(end, 0); /* reads as a pinned block, so nothing merges past it */
    zonekit_release(pool, start, end - start);
    zonekit_close_range(start, end - start);
    return pool;
}

zone_heap *zone_init(const zone_config *config)
{
    if (config == NULL || config->pools == NULL || pools_overlap(config)) {
        return NULL;
    }
    zone_heap *heap = NULL;
    zone_word first = 0;
    zone_word *link = &first;
    for (size_t index = 0; index < config->pool_count; ++index) {
        const zone_pool_config *const pool_config = &config->pools[index];
        /* The heap's record is written a byte at a time, which exclusive memory may not allow. */
        zone_pool *pool =
            heap || pool_config->exclusive ? NULL : create_pool(pool_config, HEAP_RECORD_BYTES);
        if (pool != NULL) {
            heap = pointer_to(address_of(pool) - HEAP_RECORD_BYTES);
        } else {
            pool = create_pool(pool_config, 0);
        }
        if (pool != NULL) {
            pool->index = (zone_word)index;
            *link = address_of(pool);
            link = &pool->slower;
        }
    }
    if (heap != NULL) {
        heap->pools = first;
        heap->config = address_of(config);
        /* A big block has 0 units, and its stack has no room. */
        memset(heap->park_room + 1, PARK_DEPTH, sizeof heap->park_room - 1);
        if (config->lock != NULL || config->unlock != NULL || config->on_call != NULL) {
            heap->guarded = BLOCK_GUARDED;
        } else {
            heap->park_limit = MAX_PARKED_SPAN - HEADER_BYTES;
            heap->short_cut_limit =
                config->hint_count ? 0 : MAX_SMALL_SPAN - HEADER_BYTES - MIN_SPAN;
        }
    }
    return heap;
}
