/* Looking at a heap without changing it: blocks, totals and the latest error. */
#include "call.h"

ZONE_COLD zone_error zone_last_error(zone_heap *heap)
{
    zonekit_enter(heap);
    const zone_error error = {(zone_status)heap->error_status, pointer_to(heap->error_block),
                              (size_t)heap->error_size};
    zonekit_leave(heap);
    return error;
}

bool zone_block_get_info(zone_heap *heap, void *block, zone_block_info *info)
{
    zonekit_enter(heap);
    const zone_pool *const pool = zonekit_accept(heap, block);
    if (pool != NULL) {
        zonekit_describe(pool, block_of(block), info);
    }
    zonekit_leave(heap);
    return pool != NULL;
}

void zone_walk(zone_heap *heap, bool (*visit)(void *context, const zone_block_info *block),
               void *context)
{
    bool more = true;
    zonekit_enter(heap);
    EACH_POOL (pool, heap) {
        for (zone_block *block = first_block(pool); more && !is_end(pool, block);
             block = next_block(block)) {
            zone_block_info info;
            zonekit_describe(pool, block, &info);
            more = visit(context, &info);
        }
    }
    zonekit_leave(heap);
}

/* Raises `largest` to the request without an owner that a run holds. */
static ZONE_COLD void note_run(size_t *largest, zone_word start, zone_word end)
{
    if (end >= start + MIN_SPAN + CHECK_BYTES &&
        capacity_of_span(end - start) - CHECK_BYTES > *largest) {
        *largest = capacity_of_span(end - start) - CHECK_BYTES;
    }
}

static void add_pool(zone_stats *stats, const zone_pool *pool, zone_word limit)
{
    zone_word free_start = pool->start;
    zone_word unpinned_start = pool->start;
    stats->size += pool->size;
    stats->control_bytes += pool->size - (pool->end - pool->start);
    EACH_BLOCK (block, pool) {
        const zone_word span = zonekit_span(block);
        const zone_word end = address_of(block) + span;
        const int tag = tag_of(block);
        if (tag == ZONE_TAG_FREE) {
            stats->free_bytes += span;
        } else if (is_cache_tag(tag)) {
            stats->cached_bytes += span;
            ++stats->cached_blocks;
            free_start = end;
        } else {
            stats->pinned_bytes += span;
            ++stats->pinned_blocks;
            free_start = unpinned_start = end;
        }
        note_run(&stats->largest_free, free_start, lesser(end, limit));
        note_run(&stats->largest_possible, unpinned_start, lesser(end, limit));
    }
}

ZONE_COLD zone_stats zone_get_stats(zone_heap *heap, size_t pool)
{
    zone_stats stats = {0};
    zonekit_enter(heap);
    EACH_POOL (each, heap) {
        if (pool == each->index || pool == ZONE_ALL_POOLS) {
            add_pool(&stats, each,
                     each->exclusive && pool == ZONE_ALL_POOLS ? 0 : each->reserve_start);
        }
    }
    zonekit_leave(heap);
    return stats;
}
