/* Between frames: promotes the cache that waits for it, and looks over a few other blocks. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

/* The search for places takes a step for each 128 bytes of the budget, within these bounds. */
#define FEWEST_STEPS_A_FRAME 16U
#define MOST_STEPS_A_FRAME 512U

/* Blocks of each pool that the sweep sees in a frame: more, if it has any to purge. */
#define SWEEP_BLOCKS 6U
#define PURGING_SWEEP_BLOCKS 32U

/* Until something has had to be purged, upkeep purges only what is this cheap: a large block that
 * was used once, a hundred frames ago. */
#define STALE_RATE (RATE_IN_USE / 2 - 2 * RATE_DOUBLING)

static bool is_unwanted(const zone_heap *heap, const zone_pool *pool, const zone_block *block)
{
    return ((head_of(block) & HEAD_UNWANTED) && heap->clock.going_rate != 0) ||
           (pool->tier != 0 && must_stay_fast(heap, block));
}

ZONE_COLD void zonekit_note_retag(zone_heap *heap, zone_pool *pool, zone_block *block, int old_tag)
{
    const zone_word age = age_of(heap, block);
    const bool is_released = is_cache(block) && !is_cache_tag(old_tag);
    const bool is_reused = zonekit_note_use(heap, block);
    if (is_released) {
        zonekit_start_cache(heap);
        zonekit_note_cache(pool, block);
        if (has_habit(heap, ZONE_PINS_AGAIN) && !is_recent(heap, age)) {
            set_head(block, 0, HEAD_UNWANTED);
        }
    } else if (is_cache_tag(old_tag)) {
        set_head(block, 0, HEAD_LOOKED_UP);
    }
    heap->recency.latest =
        is_released && has_habit(heap, ZONE_PACK_PINNED) ? 0 : address_of(payload_of(block));
    if ((age != 0 || is_released) && pool->tier != 0) {
        pool->used_bytes += zonekit_span(block);
        if ((is_reused || has_habit(heap, ZONE_PROMOTE_EAGERLY)) &&
            pool->used_bytes > pool->cache_size) {
            enqueue(pool, block);
        }
    }
}

/* False if no faster pool has a place for the block. */
static bool promote(zone_job *job, zone_pool *pool, zone_block *block)
{
    zone_search *const search = &job->search;
    const zone_word rate = is_cache(block) ? rate_of(search->heap, block) : 0;
    /* Being in use, it cannot be displaced by what it displaces. */
    if (rate < RATE_IN_USE || !zonekit_may_move(job, block) || is_latest(search->heap, block)) {
        return true;
    }
    zonekit_start_move(search, search->heap, block);
    search->slowest_tier = pool->tier - 1;
    job->budget -= search->span;
    const zone_word bid =
        has_habit(search->heap, ZONE_PROMOTE_EAGERLY) ? RATE_IN_USE : rate - RATE_IN_USE;
    const bool has_room = zonekit_find_room(job, search, bid) && zonekit_clear(job);
    job->budget += search->span;
    if (has_room) {
        zonekit_evict(job, pool, block, search);
    }
    return has_room;
}

/* Keeps old stamps from wrapping round, and purges what the policy does not want kept. */
static void sweep(zone_job *job, zone_pool *pool)
{
    const zone_heap *const heap = job->search.heap;
    zone_word *const mark = &pool->marks[MARK_SWEEP];
    for (unsigned left = has_habit(heap, ZONE_SILENT_USES | ZONE_PINS_AGAIN) ? PURGING_SWEEP_BLOCKS
                                                                             : SWEEP_BLOCKS;
         left != 0; --left) {
        zone_block *const block = pointer_to(*mark);
        if (is_end(pool, block)) {
            *mark = address_of(zonekit_first_run(pool));
            break;
        }
        *mark = address_of(next_block(block));
        if (is_cache(block) && is_unwanted(heap, pool, block) && !is_latest(heap, block)) {
            zonekit_evict(job, pool, block, NULL);
        } else if (is_cache(block) && age_of(heap, block) > STAMP_TICKS / 4) {
            set_head(block, HEAD_STAMP,
                     (heap->clock.now - STAMP_TICKS / 4) % STAMP_TICKS << STAMP_SHIFT);
        }
    }
}

ZONE_COLD void zonekit_tend(zone_job *job)
{
    zone_heap *const heap = job->search.heap;
    job->steps = lesser(FEWEST_STEPS_A_FRAME + job->budget / 128, MOST_STEPS_A_FRAME);
    job->purge_rate = RATE_IN_USE;
    if (!has_habit(heap, ZONE_PROMOTE_EAGERLY)) {
        job->purge_rate =
            lesser(heap->clock.going_rate ? heap->clock.going_rate : STALE_RATE, RATE_IN_USE);
        EACH_POOL (pool, heap) {
            job->purge_span += pool->exclusive ? 0 : pool->free_bytes + pool->held_bytes;
        }
    }
    EACH_POOL (pool, heap) {
        while (pool->mark_count != MARK_QUEUE) {
            if (!promote(job, pool, pointer_to(pool->marks[--pool->mark_count]))) {
                pool->mark_count = MARK_QUEUE;
            }
        }
        pool->used_bytes = 0;
        sweep(job, pool);
    }
}

ZONE_COLD zone_word zonekit_upkeep(zone_heap *heap, zone_word budget)
{
    zone_job job;
    job.search.heap = heap;
    zonekit_fund(&job, budget);
    budget = job.budget;
    heap->recency.latest = 0;
    if (heap->has_cache) {
        zonekit_tend(&job);
    }
    heap->clock.has_upkeep = true;
    zonekit_end_frame(heap);
    return budget - job.budget;
}

#endif
