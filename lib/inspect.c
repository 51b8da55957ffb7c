/* Looking at a heap without changing it: blocks, totals, and why a request failed. */
#include "checks.h"

void zonekit_describe(const zone_pool *pool, zone_word block, zone_block_info *info)
{
    info->tag = tag_of(block);
    info->payload = payload_of(block);
    info->span = span_of(block);
    info->owner = info->tag ? owner_of(block) : NULL;
#ifdef ZONE_CHECKED
    info->size = info->tag ? zonekit_payload_size(block) : capacity_of(span_of(block));
#else
    info->size = capacity_of((zone_word)info->span);
#endif
    info->offset = block - pool->base;
    info->pool = pool->index;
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
    for (const zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        for (zone_word block = pool->start; more && block != pool->end; block += span_of(block)) {
            zone_block_info info;
            zonekit_describe(pool, block, &info);
            more = visit(context, &info);
        }
    }
    zonekit_leave(heap);
}

/* Raises `largest` to the request that the part of a run below `limit` holds. */
static void note_run(size_t *largest, zone_word start, zone_word end, zone_word limit)
{
    end = end < limit ? end : limit & ~(SPAN_UNIT - 1);
    if (end >= start + span_for(0) && capacity_of(end - start) - CHECK_BYTES > *largest) {
        *largest = capacity_of(end - start) - CHECK_BYTES;
    }
}

/* Quarantined blocks look like parked ones, but for their link, which is not the pool. */
static bool is_quarantined(const zone_pool *pool, zone_word block)
{
    return !is_free(block) && peek(block + WORD_BYTES) != address_of(pool);
}

static void add_pool(zone_stats *stats, const zone_pool *pool, zone_word limit)
{
    zone_word free_start = pool->start;
    zone_word unpinned_start = pool->start;
    stats->size += pool->size;
    stats->control_bytes += pool->size - (pool->end - pool->start);
    for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
        const zone_word span = span_of(block);
        const int tag = tag_of(block);
        if (tag != ZONE_TAG_FREE || is_quarantined(pool, block)) {
            free_start = block + span;
        }
        if (tag == ZONE_TAG_FREE) {
            stats->free_bytes += span;
        } else if (tag >= ZONE_TAG_PURGE_LEVEL) {
            stats->cached_bytes += span;
            ++stats->cached_blocks;
        } else {
            stats->pinned_bytes += span;
            ++stats->pinned_blocks;
            unpinned_start = block + span;
        }
        note_run(&stats->largest_free, free_start, block + span, limit);
        note_run(&stats->largest_possible, unpinned_start, block + span, limit);
    }
}

zone_stats zone_get_stats(zone_heap *heap, size_t pool)
{
    zone_stats stats;
    memset(&stats, 0, sizeof stats);
    zonekit_enter(heap);
    for (const zone_pool *each = first_pool(heap); each != NULL; each = slower_pool(each)) {
        if (pool == each->index) {
            add_pool(&stats, each, each->reserve_start);
        } else if (pool == ZONE_ALL_POOLS) {
            add_pool(&stats, each, each->plain_limit);
        }
    }
    zonekit_leave(heap);
    return stats;
}

zone_status zonekit_explain_failure(const zone_heap *heap, const zone_request *request)
{
    const zone_word span = padded_span(request);
    zone_status status = ZONE_NO_POOL;
    zone_word unpinned = 0;
    for (const zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        const zone_word limit = hard_limit(pool, request);
        if (limit != 0 && status != ZONE_FULL) {
            status = limit - pool->start >= span ? ZONE_FULL : ZONE_TOO_LARGE;
        }
        for (zone_word block = pool->start; block < limit; block += span_of(block)) {
            const zone_word end = block + span_of(block);
            if (!is_pinned(block) && unpinned < span) {
                unpinned += (end < limit ? end : limit) - block;
            }
        }
    }
    return status == ZONE_FULL && unpinned >= span ? ZONE_FRAGMENTED : status;
}
