/* Making room without a purge, by sliding cache down over the free blocks among it. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

#define GATHER_BLOCKS 256U

/* The first free block of a run whose free bytes hold the request, and whose cache the job can
 * afford to move; or NULL. */
static zone_block *run_with_room(const zone_job *job, zone_pool *pool)
{
    const zone_search *const search = &job->search;
    const zone_word limit = zonekit_limit_in(search, pool);
    zone_block *block = pointer_to(pool->marks[MARK_GATHER]);
    zone_block *start = NULL;
    zone_word room = 0;
    for (unsigned left = GATHER_BLOCKS; left != 0 && room < search->span; --left) {
        zone_block *next = next_block(block);
        if (is_free(block) && address_of(next) <= limit) {
            start = room == 0 ? block : start;
            room += free_span(block);
        } else if (is_end(pool, block)) {
            next = zonekit_first_run(pool);
            room = 0;
        } else if (is_free(block) || zonekit_is_barrier(search, block) ||
                   !zonekit_may_move(job, block) || distance(start, next) - room > job->budget) {
            room = 0;
        }
        block = next;
    }
    pool->marks[MARK_GATHER] = address_of(block);
    return room >= search->span ? start : NULL;
}

ZONE_COLD bool zonekit_gather(zone_job *job)
{
    zone_search *const search = &job->search;
    EACH_POOL (pool, search->heap) {
        zone_search below;
        below.request = NULL;
        below.pool = search->pool = pool;
        below.gap = pool->free_bytes >= search->span ? run_with_room(job, pool) : NULL;
        while (below.gap != NULL) {
            if (free_span(below.gap) >= search->span) {
                search->gap = below.gap;
                return true;
            }
            zone_block *const block = next_block(below.gap);
            below.span = zonekit_span(block);
            zonekit_evict(job, pool, block, &below);
            below.gap = next_block(below.gap);
        }
    }
    return false;
}

#endif
