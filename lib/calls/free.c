/* The calls that free. */
#include "../heap/bins.h"
#include "../heap/held.h"
#include "call.h"

ZONE_COLD zone_status zone_free_checked(zone_heap *heap, void *block)
{
    zone_status status = ZONE_OK;
    zonekit_enter(heap);
    zone_pool *const pool = zonekit_check_block(heap, block);
    if (pool != NULL) {
        TRACE_CALL(heap, .kind = ZONE_CALL_FREE, .block = block);
        tell_owner(heap, block_of(block), NULL);
        zonekit_free_block(heap, pool, block_of(block));
    } else {
        status = (zone_status)heap->error_status;
    }
    zonekit_leave(heap);
    return status;
}

/* Such a block is known by its whole head, and needs none of the general path. */
ZONE_HOT bool is_plain_static(const zone_block *block)
{
    return ((head_of(block) - PLAIN_STATIC_HEAD) & ~(zone_word)HEAD_PREV_FREE) == 0;
}

static ZONE_COLD void free_in_any_pool(zone_heap *heap, void *payload)
{
    zone_block *const block = block_of(payload);
    zone_pool *const pool = heap->quick_size != 0 ? zonekit_pool_of(heap, block) : NULL;
    if (pool == NULL || !is_plain_static(block)) {
        (void)zone_free_checked(heap, payload);
    } else if (WITH_CACHE && heap->markless_size == 0) {
        (void)zonekit_release(pool, block);
    } else {
        (void)zonekit_merge(pool, block, load(&block->span_or_owner));
    }
}

static ZONE_APART void free_to_bins(zone_heap *heap, void *payload)
{
    zone_block *const block = block_of(payload);
    if (distance(heap, block) - HEAP_RECORD_BYTES - POOL_RECORD_BYTES < heap->markless_size &&
        is_plain_static(block)) {
        (void)zonekit_merge(home_pool(heap), block, load(&block->span_or_owner));
    } else {
        free_in_any_pool(heap, payload);
    }
}

void zone_free(zone_heap *heap, void *block)
{
    if (block != NULL && !(heap->quick_head != 0 && head_of(block_of(block)) == heap->quick_head &&
                           park(heap, block_of(block)))) {
        free_to_bins(heap, block);
    }
}

static bool is_tagged(const zone_block *block, int low, int high)
{
    const int tag = tag_of(block);
    return tag != ZONE_TAG_FREE && tag >= low && tag <= high;
}

ZONE_COLD void zone_free_tags(zone_heap *heap, int low, int high)
{
    zonekit_enter(heap);
    TRACE_CALL(heap, .kind = ZONE_CALL_FREE_TAGS, .request = {.tag = low}, .high_tag = high);
    /* Every owner is cleared before any block is freed, as it may lie in one of them. */
    EACH_POOL (pool, heap) {
        EACH_BLOCK (block, pool) {
            if (is_tagged(block, low, high)) {
                tell_owner(heap, block, NULL);
            }
        }
    }
    EACH_POOL (pool, heap) {
        zonekit_end_quarantine(pool, 0);
        EACH_BLOCK (block, pool) {
            if (is_tagged(block, low, high)) {
                (void)ok_or_report(heap, zonekit_check_guard(block), block);
                zonekit_close_range(block, zonekit_span(block));
                block = zonekit_release(pool, block);
            }
        }
    }
    if (WITH_CACHE) {
        zonekit_restart_order(heap, low, high);
        if (has_habit(heap, ZONE_PINS_AGAIN)) {
            zonekit_purge_spent(heap);
        }
    }
    zonekit_leave(heap);
}
