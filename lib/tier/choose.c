/* The order in which an allocation tries the pools. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

/* A pinned block is taken for scratch after this many in a row were freed before the next came. */
#define BRIEF_STREAK 4U

/* Steps of the search for a low place, where that is not worth a purge. */
#define PACK_STEPS 128U

/* Where a block must end in a pool, to leave so many bytes unpinned in pools that are no slower.
 * The slowest tier leaves nothing. */
static zone_word ceiling_in(zone_heap *heap, const zone_pool *pool, zone_word leave)
{
    if (pool->tier >= last_pool(heap)->tier) {
        return WORD_MAX;
    }
    EACH_POOL (other, heap) {
        if (other != pool && other->tier <= pool->tier && !other->exclusive) {
            leave -= lesser(leave, zonekit_bytes_above_pinned(other));
        }
    }
    return pool->end - lesser(leave, pool->end - pool->start);
}

/* Packs a pinned block into the first pool that it can. */
static ZONE_COLD zone_block *pack_leaving(zone_job *job, zone_word leave)
{
    EACH_POOL (pool, job->search.heap) {
        const zone_word ceiling = leave != 0 ? ceiling_in(job->search.heap, pool, leave) : WORD_MAX;
        zone_block *const block =
            ceiling - pool->start >= job->search.span ? zonekit_pack(job, pool, ceiling) : NULL;
        if (block != NULL) {
            return block;
        }
    }
    return NULL;
}

/* Puts new cache in the place of idle cache of the fastest tier. */
static bool displace_idle(zone_job *job)
{
    job->search.slowest_tier = 0;
    job->purge_rate = RATE_IN_USE;
    const bool is_clear = zonekit_find_room(job, &job->search, RATE_IN_USE) && zonekit_clear(job);
    job->search.slowest_tier = WORD_MAX;
    return is_clear;
}

/* Whether a pinned block is likely to be gone or cache soon, so that it may lie anywhere. */
static bool is_brief(zone_heap *heap, const zone_request *request)
{
    if (has_habit(heap, ZONE_PACK_PINNED) || is_level_tag(request->tag)) {
        return false;
    }
    if (request->owner != NULL) {
        heap->unfilled = lesser(heap->unfilled + UNFILLED_STEP, 2 * MOST_UNFILLED);
        return heap->unfilled < MOST_UNFILLED;
    }
    heap->brief_streak = heap->last_pinned != 0 ? 0 : lesser(heap->brief_streak + 1, BRIEF_STREAK);
    return heap->brief_streak == BRIEF_STREAK;
}

/* A pinned block in such a spare splits no run that cache could have given up. */
static bool is_among_pinned(const zone_search *spare)
{
    const zone_block *const next = next_block(spare->gap);
    return address_of(spare->gap) < spare->pool->marks[MARK_LOW] ||
           (is_pinned(next) && !is_end(spare->pool, next));
}

/* Tries to leave what it should, and then without. */
static ZONE_COLD zone_block *pack_by_heat(zone_job *job, zone_word leave)
{
    zone_block *const block = pack_leaving(job, leave);
    return block == NULL && leave != 0 ? pack_leaving(job, 0) : block;
}

static bool has_known_heat(const zone_job *job)
{
    return is_tiered(job->search.heap) && job->leave != LEAVE_UNKNOWN;
}

static zone_block *place_pinned(zone_job *job, zone_word leave)
{
    zone_search *const search = &job->search;
    start_keeping_marks(search->heap); /* packing moves one */
    if (has_habit(search->heap, ZONE_PACK_PINNED)) {
        job->purge_rate = RATE_ANY;
        return pack_by_heat(job, leave);
    }
    job->purge_rate = 0;
    if (!zonekit_find_spare(search) && !zonekit_make_room(job)) {
        return NULL;
    }
    if (!has_known_heat(job) && is_among_pinned(search)) {
        return zonekit_claim(search, false);
    }
    job->steps = steps_for(search, PACK_STEPS);
    zone_block *const block = pack_leaving(job, leave);
    if (block != NULL) {
        return block;
    }
    /* No low place could be cleared, so it takes the lowest that is free already. */
    job->budget = job->purge_rate = 0;
    return pack_by_heat(job, leave);
}

ZONE_COLD zone_block *zonekit_place(zone_job *job)
{
    zone_search *const search = &job->search;
    zone_heap *const heap = search->heap;
    const zone_request *const request = search->request;
    zone_block *block = NULL;
    bool at_top = true;
    job->steps = steps_for(search, MOST_STEPS);
    if (is_cache_tag(request->tag)) {
        zonekit_start_cache(heap);
        if (has_habit(heap, ZONE_PROMOTE_EAGERLY) && is_tiered(heap) && displace_idle(job)) {
            return zonekit_claim(search, true);
        }
    } else {
        const zone_word leave = has_known_heat(job) ? job->leave : 0;
        const bool may_lie_anywhere =
            !has_known_heat(job) && (!heap->has_cache || is_brief(heap, request));
        at_top = may_lie_anywhere && heap->has_cache && request->owner != NULL;
        block = may_lie_anywhere ? NULL : place_pinned(job, leave);
    }
    if (block == NULL &&
        (zonekit_find_spare(search) || (heap->has_cache && zonekit_make_room(job)))) {
        block = zonekit_claim(search, at_top);
    }
    if (heap->has_cache && request->owner == NULL && block != NULL) {
        heap->last_pinned = address_of(block);
    }
    return block;
}

#endif
