/* How a freed block is held back, and released later. */
#include "held.h"
#include "checks.h"

/* A level block stays intact until this many bytes of them have followed it in its pool. */
#define QUARANTINE_BYTES (1536U * WORD_BYTES)
#define MAX_QUARANTINED_SPAN (196U * WORD_BYTES)

ZONE_STATIC_ASSERT(quarantined_blocks_can_be_compact, MAX_QUARANTINED_SPAN <= MAX_COMPACT_SPAN);

/* The quarantine is a ring of compact blocks, each with the next newer in place of an owner. */
ZONE_COLD void zonekit_end_quarantine(zone_pool *pool, zone_word bytes_to_keep)
{
    zone_block *const newest = pointer_to(pool->newest_quarantined);
    while (pool->quarantined_bytes > bytes_to_keep) {
        zone_block *const oldest = pointer_to(load(&newest->span_or_owner));
        store(&newest->span_or_owner, load(&oldest->span_or_owner));
        pool->quarantined_bytes -= zonekit_span(oldest);
        (void)zonekit_release(pool, oldest);
    }
}

ZONE_COLD void zonekit_free_block(zone_heap *heap, zone_pool *pool, zone_block *block)
{
    const zone_word span = zonekit_span(block);
    zonekit_close_range(block, span);
    if (WITH_CACHE && is_latest(heap, block)) {
        heap->recency.latest = 0;
    }
    if (is_level_tag(tag_of(block)) && span <= MAX_QUARANTINED_SPAN) {
        zone_block *const newest =
            pool->quarantined_bytes ? pointer_to(pool->newest_quarantined) : block;
        set_head(block, ~(zone_word)HEAD_PREV_FREE, span / SPAN_UNIT << FORM_SHIFT);
        store(&block->span_or_owner, load(&newest->span_or_owner));
        store(&newest->span_or_owner, address_of(block));
        pool->newest_quarantined = address_of(block);
        pool->quarantined_bytes += span;
        zonekit_end_quarantine(pool, QUARANTINE_BYTES);
    } else if (head_of(block) != PLAIN_STATIC_HEAD || !park(heap, block)) {
        if (WITH_CACHE && address_of(block) == heap->last_pinned) {
            heap->last_pinned = 0;
        }
        (void)zonekit_release(pool, block);
    }
}

ZONE_COLD bool zonekit_release_held(zone_heap *heap, bool quarantined_too)
{
    bool any = false;
    for (zone_word units = 0; heap->park_floor != heap->empty_park_floor;) {
        void *const payload = unpark(heap, units);
        if (payload != NULL) {
            (void)zonekit_release(zonekit_pool_of(heap, payload), block_of(payload));
            any = true;
        } else {
            ++units;
        }
    }
    EACH_POOL (pool, heap) {
        if (quarantined_too && pool->quarantined_bytes != 0) {
            zonekit_end_quarantine(pool, 0);
            any = true;
        }
    }
    return any;
}
