/* When blocks were used. The clock ticks with each frame, and whenever a 64th of the heap has been
 * loaded, so it keeps pace with whatever wears the cache out.
 *
 * A program that cycles through more than fits wants next the block that it used longest ago. To
 * notice, the heap remembers one purged block, the ghost. If ghost after ghost is soon loaded
 * again, ages up to the length of the cycle, the horizon, say nothing of when a block will be
 * wanted. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

/* The ghost is forgotten after this many ticks' worth of bytes. */
#define GHOST_TICKS 24U

/* Fewer ghosts in a row may come back by chance. */
#define RETURNS_OF_A_CYCLE 5U

static ZONE_COLD void tick(zone_heap *heap)
{
    heap->clock.loaded_bytes = 0;
    store(&heap->recency.fresh, (heap->recency.fresh & ~(zone_word)HEAD_STAMP) |
                                    ++heap->clock.now % STAMP_TICKS << STAMP_SHIFT);
}

ZONE_COLD void zonekit_end_frame(zone_heap *heap)
{
    tick(heap);
    heap->clock.filling = 0;
    heap->clock.last_frame = heap->clock.this_frame;
    heap->clock.this_frame = heap->clock.now;
}

ZONE_COLD void zonekit_start_cache(zone_heap *heap)
{
    if (!heap->has_cache) {
        const zone_word form = has_habit(heap, ZONE_CHECK_POINTERS) ? HEAD_FORM : 0;
        heap->has_cache = true;
        end_quick_paths(heap);
        store(&heap->recency.fresh, heap->recency.fresh | HEAD_LOOKED_UP | (form & FORM_OWNED));
        if (heap->quick_head != 0) {
            heap->recency.mask = HEAD_FREE | HEAD_LOOKED_UP | HEAD_TAG | HEAD_STAMP | form;
        }
    }
}

/* A use earns a little under a quarter of its span, so that headers earn nothing. */
static ZONE_COLD void stamp(zone_heap *heap, zone_block *block, zone_word flags)
{
    const zone_word span = zonekit_span(block);
    set_head(block, HEAD_STAMP, (heap->recency.fresh & HEAD_STAMP) | flags);
    heap->clock.credit =
        lesser(heap->clock.credit + (span - MIN_SPAN) / 4, heap->clock.tick_bytes * 32);
}

/* A ghost that comes back only after much else has been found in memory shows no cycle. */
static ZONE_COLD void wait_for_ghost(zone_clock *clock, zone_word span)
{
    if (clock->ghost_patience < span) {
        clock->horizon = clock->ghost = clock->returns = 0;
    } else {
        clock->ghost_patience -= span;
    }
}

ZONE_COLD void zonekit_note_use(zone_heap *heap, zone_block *block)
{
    if (heap->clock.horizon == 0 && !is_recent(heap, age_of(heap, block))) {
        wait_for_ghost(&heap->clock, zonekit_span(block));
    }
    stamp(heap, block, HEAD_USED_AGAIN);
}

ZONE_COLD void zonekit_note_load(zone_heap *heap, zone_pool *pool, zone_block *block, void **owner)
{
    zone_clock *const clock = &heap->clock;
    const zone_word span = zonekit_span(block);
    if (clock->ghost == address_of((void *)owner)) {
        const zone_word cycle = clock->now - clock->ghost_used;
        clock->horizon = ++clock->returns >= RETURNS_OF_A_CYCLE ? cycle + cycle / 2 : 0;
        clock->ghost = 0;
    } else {
        wait_for_ghost(clock, span);
    }

    clock->loaded_bytes += span;
    if (clock->loaded_bytes > clock->tick_bytes) {
        if (clock->has_upkeep) {
            tick(heap);
        } else {
            zonekit_end_frame(heap);
        }
    }
    heap->recency.latest = address_of(payload_of(block));
    zone_word flags = 0;
    if (is_cache(block)) {
        flags = HEAD_LOOKED_UP;
        zonekit_note_cache(pool, block);
    } else {
        ++clock->filling;
    }
    stamp(heap, block, flags);
}

ZONE_COLD void zonekit_note_purge(zone_heap *heap, const zone_block *block, void **owner)
{
    zone_clock *const clock = &heap->clock;
    if (clock->ghost == 0) {
        clock->ghost = address_of((void *)owner);
        clock->ghost_used = clock->now - age_of(heap, block);
        clock->ghost_patience = clock->tick_bytes * GHOST_TICKS;
    }
}

#endif
