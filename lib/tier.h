/* Which pool a block belongs in: how much of the fastest pool each kind of pinned block
 * may fill while a slower pool has room. The rest is kept for cache, which is used most
 * densely. Hints overrule the guesses. */
#ifndef ZONEKIT_LIB_TIER_H
#define ZONEKIT_LIB_TIER_H

#include "heap.h"

/* In sixteenths of the pool. */
#define SHARE_COLD X(3, 2U)
#define SHARE_TABLE X(4, 9U)   /* small static blocks: many, and seldom hot */
#define SHARE_LEVEL X(5, 11U)  /* large, and read sparsely */
#define SHARE_LOADED X(6, 14U) /* static with an owner: loaded to be used, and often soon cache */
#define SHARE_ALL 16U          /* large static blocks: buffers, written all over */

static inline zone_word hint_order(zone_word size, unsigned tag, unsigned owned,
                                   const zone_hint *hint)
{
    return size != hint->size ? (size > hint->size ? 1U : NO_ADDRESS)
                              : (zone_word)(2 * tag + owned) - (2U * hint->tag + hint->owned);
}

static inline const zone_hint *find_hint(const zone_config *config, const zone_request *request)
{
    const zone_hint *fallback = NULL;
    for (zone_word size = (zone_word)request->size;; size = 0) {
        size_t low = 0;
        size_t high = config->hint_count;
        while (low < high) {
            const size_t middle = (low + high) >> 1;
            const zone_hint *const hint = &config->hints[middle];
            const zone_word order =
                hint_order(size, (unsigned)request->tag, request->owner != NULL, hint);
            if (order == 0) {
                return hint;
            }
            if (order < MAX_POOL_BYTES) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (size == 0) {
            return fallback;
        }
    }
}

/* Where a pinned block should end in the fastest pool. */
static inline zone_word soft_limit(const zone_heap *heap, const zone_pool *pool,
                                   const zone_request *request)
{
    const zone_word sixteenth = (pool->end - pool->start) >> 4;
    const zone_hint *const hint = find_hint(config_of(heap), request);
    zone_word share = SHARE_TABLE;
    if (hint != NULL && hint->heat == ZONE_HEAT_COLD) {
        share = SHARE_COLD;
    } else if ((hint != NULL && (hint->heat == ZONE_HEAT_HOT || hint->brief)) || !heap->has_cache) {
        return pool->end;
    } else if (is_level_tag(request->tag)) {
        share = SHARE_LEVEL;
    } else if (request->size >= sixteenth) {
        return pool->end;
    } else if (request->owner != NULL) {
        share = SHARE_LOADED;
    }
    return pool->start + share * sixteenth;
}

#endif
