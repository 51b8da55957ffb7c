/* What a retag tells the heap. Repeating retags within a tick tells it nothing more, which lets a
 * replay skip them. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

/* The rate of the idle cache that a block may displace, going by the time since its last use. */
static zone_word bid_of(const zone_heap *heap, const zone_block *block)
{
    if (has_habit(heap, ZONE_PROMOTE_EAGERLY)) {
        return RATE_IN_USE;
    }
    const zone_word rate = rate_of(heap, block);
    return rate - (rate >= RATE_IN_USE ? RATE_IN_USE : RATE_DOUBLING);
}

void zonekit_retag(zone_heap *heap, zone_pool *pool, zone_block *block, int tag)
{
    const zone_word age = age_of(heap, block);
    const bool was_cache = is_cache(block);
    const bool is_released = !was_cache && is_cache_tag(tag);
    const bool is_first_use = age != 0 && was_cache;
    set_head(block, HEAD_TAG, tag_field(tag));
    if (pool->tier != 0 && heap->clock.promotion_pause == 0 &&
        (is_first_use || (is_released && is_silent(heap, block)))) {
        pool->used_bytes += zonekit_span(block);
        if (pool->used_bytes > pool->cache_size && !(head_of(block) & HEAD_FIXED)) {
            zonekit_enqueue(pool, block, bid_of(heap, block));
        }
    }
    if (age != 0) {
        zonekit_note_use(heap, block);
    }
    if (was_cache) {
        set_head(block, 0, HEAD_LOOKED_UP);
    }
    heap->recency.latest = address_of(payload_of(block));
    if (!is_released) {
        return;
    }
    zonekit_note_cache(pool, block);
    if (!(head_of(block) & HEAD_LOOKED_UP)) {
        zonekit_start_cache(heap);
        heap->unfilled -= lesser(heap->unfilled, UNFILLED_STEP + 1);
    }
    if (has_habit(heap, ZONE_PINS_AGAIN) && !is_recent(heap, age)) {
        set_head(block, 0, HEAD_UNWANTED);
    }
    /* A block that has just been given up must not keep the next pinned one from its place. */
    if (has_habit(heap, ZONE_PACK_PINNED)) {
        heap->recency.latest = 0;
    }
}

#endif
