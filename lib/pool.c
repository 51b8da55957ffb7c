/* One pool's blocks: taking and releasing spans, the frontier, and walks over the cache. */
#include "bins.h"

/* Pinned blocks that one call steps over while it looks for the first stray. */
#define STRAY_SEARCH_STEPS 512U

zone_pool *zonekit_pool_of(const zone_heap *heap, zone_word address)
{
    zone_pool *pool = first_pool(heap);
    while (pool != NULL && !pool_holds(pool, address)) {
        pool = slower_pool(pool);
    }
    return pool;
}

/* Keeps the block's BLOCK_PREV_FREE. */
void zonekit_write_header(zone_word block, zone_word span, zone_word flags, zone_word link)
{
    flags = (flags & FLAGS_MASK & ~BLOCK_PREV_FREE) | (peek(block) & BLOCK_PREV_FREE);
    if (span > MAX_SMALL_SPAN) {
        write_small_header(block, 0, flags, span);
        poke(block + span - WORD_BYTES, link);
    } else {
        write_small_header(block, span, flags, link);
    }
}

/* Returns the free block that the span has become part of. */
zone_word zonekit_release(zone_pool *pool, zone_word block, zone_word span)
{
    block = release_span(pool, block, span);
    keep_marks(pool, block, free_span(block));
    return block;
}

zone_word zonekit_find_free(const zone_bins *bins, zone_word span, unsigned probes)
{
    const zone_word node = bins_find(bins, span, probes);
    return node ? node - peek(NODE_SPAN(node)) : 0;
}

/* Takes `span` bytes at `at` out of the free block `gap`, and returns the bytes taken.
 * `at` is `gap` or at least MIN_SPAN above it. The caller writes the header. */
zone_word zonekit_take(zone_pool *pool, zone_word gap, zone_word at, zone_word span)
{
    const zone_word lead = at - gap;
    span = bins_split(bins_at(pool, gap), gap + free_span(gap), lead + span) - lead;
    poke(gap, 0);
    poke(at, 0);
    if (lead != 0) {
        zonekit_release(pool, gap, lead);
    }
    return span;
}

void zonekit_note_stray(zone_pool *pool, zone_word block)
{
    if (block >= pool->frontier) {
        return;
    }
    if (!has_strays(pool)) {
        pool->last_stray = block;
    }
    if (block < pool->first_stray) {
        pool->first_stray = block;
    }
    if (block > pool->last_stray) {
        pool->last_stray = block;
    }
}

void zonekit_unpin(zone_pool *pool, zone_word block, zone_word change)
{
    poke(block, peek(block) ^ change);
    if (is_cache(block)) {
        zonekit_note_stray(pool, block);
    }
}

/* `to` starts a block that does not follow a free one. */
void zonekit_move_frontier(zone_pool *pool, zone_word to)
{
    const zone_word from = pool->frontier;
    const bool rising = to > from;
    zone_bins *const left = rising ? &pool->cache_bins : &pool->pinned_bins;
    pool->frontier = to;
    const zone_word end = rising ? to : from;
    for (zone_word block = rising ? from : to; block < end; block += span_of(block)) {
        if (is_free(block)) {
            const zone_word node = block + free_span(block);
            bins_remove(left, node);
            bins_push(bins_at(pool, block), node, free_span(block));
        } else if (is_cache(block)) {
            zonekit_note_stray(pool, block);
        } else if (peek(block) & BLOCK_OWNED) {
            set_bits(block, BLOCK_WATCHED);
        }
    }
}

/* Where a walk over all the cache begins. Drops what is known to hold no stray. */
zone_word zonekit_scan_start(zone_pool *pool)
{
    for (unsigned steps = STRAY_SEARCH_STEPS; has_strays(pool); --steps) {
        const zone_word block = pool->first_stray;
        if (is_cache(block) || steps == 0) {
            return gap_start(block);
        }
        if (!is_free(block) && (peek(block) & BLOCK_OWNED)) {
            set_bits(block, BLOCK_WATCHED);
        }
        pool->first_stray = block < pool->last_stray ? block + span_of(block) : NO_ADDRESS;
    }
    return pool->frontier;
}
