/* The search for a cheap run of free and cache blocks. A hand goes round each pool and stops at a
 * run that is cheap enough. What is enough rises with each step and falls with each search, so it
 * settles where searches are short, however many blocks there are. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

#define STEPS_PER_RISE 32U
#define FALL_PER_SEARCH 8U
#define FEWEST_STEPS 48U

/* Pinned blocks that one call steps over on its way to the lowest cache. */
#define SKIPPED_MAX 256U

ZONE_COLD bool zonekit_is_barrier(const zone_search *search, zone_block *block)
{
    /* A run that touched the range to avoid would merge with it. */
    return is_pinned(block) ||
           (is_latest(search->heap, block) && !is_free(block) && !is_last_resort(search)) ||
           (address_of(gap_before(block)) < search->avoid_end &&
            address_of(next_block(block)) >= search->avoid_start);
}

ZONE_COLD void zonekit_note_cache(zone_pool *pool, const zone_block *block)
{
    pool->marks[MARK_LOW] = lesser(pool->marks[MARK_LOW], address_of(block));
    note_unpinned(pool, block);
}

ZONE_COLD zone_block *zonekit_first_run(zone_pool *pool)
{
    zone_block *block = pointer_to(pool->marks[MARK_LOW]);
    for (unsigned left = SKIPPED_MAX; left != 0 && !is_end(pool, block) && !is_cache(block);
         --left) {
        block = next_block(block);
    }
    pool->marks[MARK_LOW] = address_of(block);
    return gap_before(block);
}

/* Returns the steps taken. */
static zone_word go_round(zone_job *job, zone_search *search, zone_pool *pool, zone_word limit)
{
    zone_block *const first = zonekit_first_run(pool);
    zone_block *const hand = gap_before(pointer_to(pool->marks[MARK_HAND]));
    zone_block *start = hand > first ? hand : first;
    zone_block *end = start;
    bool has_wrapped = false;
    uint64_t worth = 0;
    zone_word best = RATE_ANY;
    zone_word steps = 0;
    for (; steps < job->steps && !(has_wrapped && start >= hand); ++steps) {
        if (steps >= FEWEST_STEPS && best < RATE_IN_USE &&
            best <= pool->cheap_rate + steps / STEPS_PER_RISE) {
            break;
        }
        if (distance(start, end) >= search->span) {
            const zone_word rate = zonekit_rate(worth, distance(start, end));
            if (address_of(start) + search->span <= limit) {
                best = lesser(best, rate);
                if (rate < job->found_rate) {
                    job->found_rate = rate;
                    search->pool = pool;
                    search->gap = gap_before(start);
                }
            }
            worth -= zonekit_worth(search->heap, start);
            start = next_block(start);
        } else if (!zonekit_is_barrier(search, end)) {
            worth += zonekit_worth(search->heap, end);
            end = next_block(end);
        } else {
            if (is_end(pool, end) && has_wrapped) {
                break;
            }
            has_wrapped |= is_end(pool, end);
            start = end = is_end(pool, end) ? first : next_block(end);
            worth = 0;
        }
    }
    pool->marks[MARK_HAND] = address_of(start);
    if (best < RATE_IN_USE) {
        const zone_word risen = pool->cheap_rate ? pool->cheap_rate + steps / STEPS_PER_RISE : best;
        pool->cheap_rate = risen - lesser(risen, FALL_PER_SEARCH);
    }
    return steps;
}

ZONE_COLD bool zonekit_find_room(zone_job *job, zone_search *search, zone_word rate)
{
    if (zonekit_find_free(search, SOME_PROBES)) {
        return true;
    }
    zone_word steps = 0;
    job->found_rate = rate;
    EACH_POOL (pool, search->heap) {
        const zone_word limit = zonekit_limit_in(search, pool);
        if (limit != 0 && rate != 0) {
            steps += go_round(job, search, pool, limit);
        }
    }
    job->steps -= lesser(job->steps, steps);
    return job->found_rate < rate;
}

#endif
