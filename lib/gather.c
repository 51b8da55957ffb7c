/* Clearing a place without purging, by gathering the free bytes of the cache above it. */
#include "bins.h"
#include "checks.h"

/* A heap that purges anyway does not slide more than this, and 8 times the request, to
 * put one purge off: the copying would cost more than the reload. */
#define TIGHT_REACH 32768U

/* Sliding is dear, so it gathers for the next few small blocks as well, if that is near. */
#define AHEAD_BYTES 4096U
#define AHEAD_REACH 16384U

/* Slides cache up over the free blocks above `start` until they add up to `span`
 * bytes or a block cannot move. Each block moves once. */
static void slide(zone_job *job, zone_pool *pool, zone_word start, zone_word span)
{
    zone_word gathered = 0;
    zone_word end = start;
    for (zone_word block = start;
         gathered < span || (gathered < span + AHEAD_BYTES && block - start < AHEAD_REACH);
         block += span_of(block)) {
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
 * Given a spare outside them, it adds the blocks that the spare could take, and if
 * `moving`, moves them there. */
static zone_word count_room(zone_job *job, zone_pool *pool, zone_word start, zone_word wanted,
                            const zone_place *spare, bool moving)
{
    zone_word room = 0;
    zone_word spare_left = spare ? free_span(spare->gap) - MIN_SPAN : 0;
    zone_word steps = most_steps_for(wanted);
    for (zone_word block = start, span; room < wanted && steps-- != 0; block += span) {
        span = span_of(block);
        if (is_free(block)) {
            room += span;
        } else if (!is_movable(block) || (spare != NULL && block + span == spare->gap) ||
                   (job->heap->is_tight && block - start > TIGHT_REACH &&
                    (block - start - TIGHT_REACH) / 8 > wanted)) {
            break;
        } else if (span <= spare_left) {
            spare_left -= span;
            span += is_free(block + span) ? free_span(block + span) : 0;
            room += span;
            if (moving) {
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
    const zone_word room = count_room(job, pool, start, span, NULL, false);
    if (room < span) {
        if (spare->gap == 0 || is_exclusive(spare->pool) ||
            count_room(job, pool, start, span, spare, false) < span) {
            return false;
        }
        (void)count_room(job, pool, start, span, spare, true);
    } else if (count_room(job, pool, start, 2 * span, NULL, false) >= 2 * span) {
        /* Filling holes copies less than sliding, but may waste a few bytes of each. */
        (void)zonekit_vacate(job, pool, start, span);
    }
    if (obstacle(start, span) != 0) {
        slide(job, pool, start, span);
    }
    return obstacle(start, span) == 0;
}
