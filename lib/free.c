/* Freeing: at once, or by way of a parking stack or the quarantine. */
#include "bins.h"
#include "checks.h"
#include "park.h"

/* Releases the oldest held blocks of a pool. */
void zonekit_end_quarantine(zone_pool *pool, zone_word bytes_to_keep)
{
    while (pool->held_bytes > bytes_to_keep) {
        const zone_word oldest = peek(pool->newest_held + WORD_BYTES);
        const zone_word span = span_of(oldest);
        poke(pool->newest_held + WORD_BYTES, peek(oldest + WORD_BYTES));
        pool->held_bytes -= span;
        zonekit_release(pool, oldest, span);
    }
}

/* DOOM reads freed map objects through stale pointers, and plays differently if
 * they have been reused. */
static void quarantine(zone_pool *pool, zone_word block, zone_word span)
{
    const zone_word newest = pool->held_bytes ? pool->newest_held : block;
    clear_bits(block, FLAGS_MASK & ~BLOCK_PREV_FREE);
    poke(block + WORD_BYTES, peek(newest + WORD_BYTES));
    poke(newest + WORD_BYTES, block);
    pool->newest_held = block;
    pool->held_bytes += span;
    zonekit_end_quarantine(pool, QUARANTINE_BYTES);
}

/* Leaves the block's owner to the caller. */
void zonekit_free_block(zone_heap *heap, zone_pool *pool, zone_word block)
{
    const zone_word span = span_of(block);
    zonekit_close_payload(block, false);
    if (is_level_tag(tag_of(block)) && span <= QUARANTINE_BYTES / 8) {
        quarantine(pool, block, span);
    } else if (!park(heap, block, heap->guarded)) {
        zonekit_release(pool, block, span);
    }
}

/* Releases every parked block. False if there was none. */
bool zonekit_unpark(zone_heap *heap)
{
    bool any = false;
    for (zone_word units = 0; units < PARK_CLASSES; ++units) {
        for (zone_word payload; (payload = unpark(heap, units)) != 0; any = true) {
            const zone_word block = payload - HEADER_BYTES;
            zonekit_release(pointer_to(peek(block + WORD_BYTES)), block, units * SPAN_UNIT);
        }
    }
    return any;
}

ZONE_OUT_OF_LINE zone_status zonekit_free_checked(zone_heap *heap, void *payload)
{
    zonekit_enter(heap);
    zone_pool *const pool = zonekit_accept(heap, payload);
    if (pool != NULL) {
        const zone_word block = block_of(payload);
        TRACE_CALL(heap, .kind = ZONE_CALL_FREE, .block = payload);
        if (peek(block) & BLOCK_OWNED) {
            tell_owner(heap, block, NULL);
        }
        zonekit_free_block(heap, pool, block);
    }
    const zone_status status = pool != NULL ? ZONE_OK : (zone_status)heap->error_status;
    zonekit_leave(heap);
    return status;
}

#ifdef ZONE_SHORT_CUTS
ZONE_OUT_OF_LINE static void free_unparked(zone_heap *heap, void *payload)
{
    const zone_word block = block_of(payload);
    const zone_word bits = peek(block);
    if (!is_plain_static(bits) || is_big(block) || heap->has_cache) {
        (void)zonekit_free_checked(heap, payload);
        return;
    }
    /* A heap without cache has no marks to keep. */
    (void)release_span(pointer_to(peek(block + WORD_BYTES)), block,
                       (bits >> UNITS_SHIFT) * SPAN_UNIT);
}
#endif

void zone_free(zone_heap *heap, void *block)
{
    if (block == NULL) {
        return;
    }
#ifdef ZONE_SHORT_CUTS
    if (!heap->guarded) {
        if (!park(heap, block_of(block), 0)) {
            free_unparked(heap, block);
        }
        return;
    }
#endif
    (void)zonekit_free_checked(heap, block);
}

static bool is_tagged(zone_word block, int low, int high)
{
    const int tag = tag_of(block);
    return tag != ZONE_TAG_FREE && tag >= low && tag <= high;
}

void zone_free_tags(zone_heap *heap, int low, int high)
{
    zonekit_enter(heap);
    TRACE_CALL(heap, .kind = ZONE_CALL_FREE_TAGS, .request = {.tag = low}, .high_tag = high);
    /* Every owner is cleared before any block is freed, as it may lie in one of them. */
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
            if (is_tagged(block, low, high) && (peek(block) & BLOCK_OWNED)) {
                tell_owner(heap, block, NULL);
            }
        }
    }
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        zonekit_end_quarantine(pool, 0);
        for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
            if (is_tagged(block, low, high)) {
                report_overrun(heap, block);
                zonekit_close_payload(block, false);
                block = zonekit_release(pool, block, span_of(block));
            }
        }
    }
    zonekit_leave(heap);
}
