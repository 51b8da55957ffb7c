/* Clearing a place without purging, by gathering the free bytes of the cache above it. */
#include "bins.h"
#include "checks.h"

/* Blocks looked at for free bytes, besides one for each that the span could cover. */
#define GATHER_STEPS 384U

/* Sliding is dear, so it gathers enough for the next few small blocks as well. */
#define GATHER_AHEAD_BYTES X(10, 4096U)

/* Slides cache up over the free blocks above `start` until they add up to `wanted`
 * bytes or a block cannot move. Each block moves once. */
static void slide(zone_job *job, zone_pool *pool, zone_word start, zone_word wanted)
{
    zone_word gathered = 0;
    zone_word end = start;
    for (zone_word block = start; gathered < wanted; block += span_of(block)) {
        if (is_free(block)) {
            gathered += free_span(block);
            end = block + free_span(block);
        } else if (!is_movable(block)) {
            break;
        }
    }
    if (pool->frontier - start < end - start) {
        zonekit_move_frontier(pool, start);
    }
    /* Blocks have no back links, so the free ones are chained for the way down. */
    zone_word gap = 0;
    for (zone_word block = start; block != end; block += span_of(block)) {
        if (is_free(block)) {
            bins_remove(bins_at(pool, block), block + free_span(block));
            clear_bits(block + free_span(block), BLOCK_PREV_FREE);
            poke(block + WORD_BYTES, gap);
            gap = block;
        }
    }
    keep_marks(pool, start, end - start);
    for (zone_word shift = 0; gap != 0;) {
        const zone_word lower_gap = peek(gap + WORD_BYTES);
        const zone_word first = lower_gap ? lower_gap + free_span(lower_gap) : start;
        shift += free_span(gap);
        zonekit_copy_raw(first + shift, first, gap - first);
        for (zone_word block = first + shift; block != gap + shift; block += span_of(block)) {
            zone_block_info from;
            zonekit_describe(pool, block, &from);
            from.payload = payload_of(block - shift);
            from.offset -= shift;
            zonekit_settle(job, &from, pool, block);
        }
        gap = lower_gap;
    }
    poke(start, 0);
    zonekit_close_range(start, gathered);
    zonekit_release(pool, start, gathered);
}

/* The free bytes among the movable blocks from `start`, counted until there are `wanted`.
 * Given a spare outside them, it adds the blocks that the spare could take, and given a
 * job as well, it moves them there. */
static zone_word count_room(zone_job *job, zone_pool *pool, zone_word start, zone_word wanted,
                            const zone_place *spare)
{
    zone_word room = 0;
    zone_word spare_left = spare ? free_span(spare->gap) - MIN_SPAN : 0;
    zone_word steps = GATHER_STEPS + wanted / MIN_SPAN;
    for (zone_word block = start, span; room < wanted && steps-- != 0; block += span) {
        span = span_of(block);
        if (is_free(block)) {
            room += span;
        } else if (!is_movable(block) || (spare != NULL && block + span == spare->gap)) {
            break;
        } else if (span <= spare_left) {
            spare_left -= span;
            span += is_free(block + span) ? free_span(block + span) : 0;
            room += span;
            if (job != NULL) {
                zonekit_move(job, pool, block, spare->pool, spare->gap);
            }
        }
    }
    return room;
}

/* Makes `start`, which begins a run of free and cache blocks, a free block of `span` bytes.
 * If it cannot, it changes nothing. */
bool zonekit_gather(zone_job *job, zone_pool *pool, zone_word start, zone_word span,
                    const zone_place *spare)
{
    if (obstacle(start, span) == 0) {
        return true;
    }
    const zone_word room = count_room(NULL, pool, start, span, NULL);
    if (room < span) {
        if (spare->gap == 0 || is_exclusive(spare->pool) ||
            count_room(NULL, pool, start, span, spare) < span) {
            return false;
        }
        (void)count_room(job, pool, start, span, spare);
    } else if (count_room(NULL, pool, start, 2 * span, NULL) >= 2 * span) {
        /* Filling holes copies less than sliding, but may waste a few bytes of each. */
        (void)zonekit_vacate(job, pool, start, span);
    }
    if (obstacle(start, span) != 0) {
        slide(job, pool, start, span + GATHER_AHEAD_BYTES);
    }
    return obstacle(start, span) == 0;
}
