/* A pinned block takes the lowest place that only cache occupies. Where pinned blocks lie then
 * hardly depends on what is cached, so a pool little larger than their peak is enough. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

/* Below the frontier, the search gives up after this many pinned blocks, and one more for each
 * 32 bytes that it wants. */
#ifndef BARRIERS_BELOW_FRONTIER
#define BARRIERS_BELOW_FRONTIER 64U
#endif

static zone_block *lowest_run(zone_job *job, zone_pool *pool, zone_word limit)
{
    const zone_search *const search = &job->search;
    zone_block *const frontier = gap_before(pointer_to(pool->marks[MARK_FRONTIER]));
    zone_block *const first = zonekit_first_run(pool);
    zone_block *start = first < frontier ? first : frontier;
    zone_word barriers = BARRIERS_BELOW_FRONTIER + search->span / 32;
    zone_word steps = job->steps;
    for (zone_block *end = start; address_of(start) < limit && search->span <= limit - address_of(start);) {
        if (distance(start, end) >= search->span) {
            return start;
        }
        if (steps-- == 0) {
            pool->marks[MARK_FRONTIER] = address_of(start);
            break;
        }
        const bool is_barrier = zonekit_is_barrier(search, end);
        end = is_barrier && end < frontier && barriers-- == 0 ? frontier : next_block(end);
        start = is_barrier ? end : start;
    }
    return NULL;
}

/* While there is a spare, a free block that would hold the request, nothing may be purged. The
 * spare is set aside meanwhile, so that cache on the move cannot take it. */
static bool clear_for_pinned(zone_job *job)
{
    zone_search spare = job->search;
    zone_heap *const heap = spare.heap;
    if (has_habit(heap, ZONE_PACK_PINNED) ||
        (is_free(spare.gap) && free_span(spare.gap) >= spare.span)) {
        job->purge_rate = RATE_ANY;
        return zonekit_clear(job);
    }
    if (!zonekit_find_spare(&spare)) {
        job->purge_rate = RATE_IN_USE;
        return zonekit_clear(job);
    }
    zone_block *const held = zonekit_take(spare.pool, spare.gap, zonekit_top_of_gap(&spare), spare.span);
    job->purge_rate = 0;
    const bool is_clear = zonekit_clear(job);
    (void)zonekit_release(spare.pool, held);
    return is_clear;
}

ZONE_COLD bool zonekit_pack(zone_job *job, zone_pool *pool, zone_word ceiling)
{
    zone_search *const search = &job->search;
    const zone_word limit = lesser(zonekit_limit_in(search, pool), ceiling);
    zone_block *const start = lowest_run(job, pool, limit);

    /* A hole among the pinned blocks needs no clearing. */
    search->ceiling = lesser(start ? address_of(start) : limit, pool->marks[MARK_FRONTIER]);
    const bool has_hole = zonekit_find_in_pool(search, pool, SOME_PROBES);
    search->ceiling = WORD_MAX;
    if (has_hole) {
        return true;
    }
    search->gap = start;
    return start != NULL && clear_for_pinned(job);
}

#endif
