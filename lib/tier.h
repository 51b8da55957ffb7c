/* Which pool a block belongs in: how much of the fastest pool each kind of pinned block
 * may fill while a slower pool has room. The rest is kept for cache, which is used most
 * densely. Hints overrule the guesses. */
#ifndef ZONEKIT_LIB_TIER_H
#define ZONEKIT_LIB_TIER_H

#include "heap.h"

/* In sixteenths of the pool. */
#define SHARE_COLD 2U
#define SHARE_SPARSE 9U  /* level arrays, and the many small static tables */
#define SHARE_OBJECT 12U /* small level blocks, which are visited every frame */
#define SHARE_LOADED 14U /* static with an owner: loaded to be used, and often soon cache */
#define SHARE_ALL 16U    /* large static blocks: buffers, written all over */

#define LARGEST_OBJECT (128 * WORD_BYTES)
#define SMALLEST_BUFFER 8192U

/* However large the pool, room for this many of the largest cache blocks is enough. */
#define CACHE_BLOCKS_KEPT 6U

static inline const zone_hint *find_hint(const zone_config *config, size_t size, unsigned kind)
{
    size_t low = 0;
    size_t high = config->hint_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const zone_hint *const hint = &config->hints[middle];
        const unsigned hint_kind = 2U * hint->tag + hint->owned;
        if (hint->size == size && hint_kind == kind) {
            return hint;
        }
        if (hint->size < size || (hint->size == size && hint_kind < kind)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static inline unsigned share_of(const zone_heap *heap, const zone_request *request)
{
    const unsigned kind = 2U * (unsigned)request->tag + (request->owner != NULL);
    const zone_hint *hint = find_hint(config_of(heap), request->size, kind);
    if (hint == NULL) {
        hint = find_hint(config_of(heap), 0, kind);
    }
    if (hint != NULL && hint->heat == ZONE_HEAT_COLD) {
        return SHARE_COLD;
    }
    if (!heap->has_cache || (hint != NULL && (hint->heat == ZONE_HEAT_HOT || hint->brief))) {
        return SHARE_ALL;
    }
    if (is_level_tag(request->tag)) {
        return request->size < LARGEST_OBJECT ? SHARE_OBJECT : SHARE_SPARSE;
    }
    if (request->size >= SMALLEST_BUFFER) {
        return SHARE_ALL;
    }
    return request->owner != NULL ? SHARE_LOADED : SHARE_SPARSE;
}

/* Where a pinned block should end in the fastest pool. */
static inline zone_word soft_limit(const zone_heap *heap, const zone_pool *pool,
                                   const zone_request *request)
{
    const zone_word pool_bytes = pool->end - pool->start;
    const unsigned share = share_of(heap, request);
    const zone_word kept = (SHARE_ALL - share) * (pool_bytes / SHARE_ALL);
    /* If this wraps round, the heap holds blocks so large that no share matters. */
    const zone_word enough = CACHE_BLOCKS_KEPT * heap->largest_cache;
    return pool->end - (share != SHARE_COLD && enough != 0 && enough < kept ? enough : kept);
}

#endif
