/* The order in which an allocation tries the pools. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

ZONE_COLD void zonekit_fund(zone_job *job, zone_word bytes)
{
    const zone_heap *const heap = job->search.heap;
    job->budget = has_habit(heap, ZONE_PROMOTE_EAGERLY) ? bytes : lesser(bytes, heap->clock.credit);
    if (config_of(heap)->never_move) {
        job->budget = 0;
    }
    job->purge_span = 0;
}

static bool has_slower_tier(const zone_pool *pool)
{
    while (pool != NULL && pool->tier == 0) {
        pool = next_pool(pool);
    }
    return pool != NULL;
}

/* Packs a pinned block into the first pool that it can, filling the fastest only up to a share. */
static ZONE_COLD zone_block *pack_within(zone_job *job, unsigned share)
{
    EACH_POOL (pool, job->search.heap) {
        const bool is_shared = share < ZONE_WHOLE_SHARE && pool->tier == 0 && has_slower_tier(pool);
        const zone_word bytes = (pool->end - pool->start) / ZONE_WHOLE_SHARE * share;
        zone_block *const block =
            zonekit_pack(job, pool, is_shared ? pool->start + bytes : WORD_MAX);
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

static bool displace_cheapest(zone_job *job, zone_word steps)
{
    /* Copying is worth while to put off the first purge, and when purged blocks come back. */
    const zone_clock *const clock = &job->search.heap->clock;
    if ((clock->going_rate == 0 || clock->returns != 0) && zonekit_gather(job)) {
        return true;
    }
    job->steps = steps;
    job->purge_rate = RATE_ANY;
    if (!zonekit_find_room(job, &job->search, RATE_ANY)) {
        return false;
    }
    job->search.heap->clock.going_rate = job->found_rate;
    job->steps = lesser(job->steps, MOST_STEPS);
    return zonekit_clear(job);
}

/* Leaves the place of the latest pinned block alone. If that was scratch, the next will want it. */
static bool find_beside_pinned(zone_search *search)
{
    search->avoid_start = search->heap->packed_start;
    search->avoid_end = search->heap->packed_end;
    const bool is_found = zonekit_find_free(search, SOME_PROBES);
    search->avoid_end = 0;
    return is_found;
}

ZONE_COLD zone_block *zonekit_place(zone_job *job)
{
    zone_search *const search = &job->search;
    zone_heap *const heap = search->heap;
    const zone_request *const request = search->request;
    const bool is_cache_request = is_cache_tag(request->tag);
    const unsigned share = is_cache_request ? ZONE_WHOLE_SHARE : zonekit_share(heap, request);
    if (is_cache_request) {
        zonekit_start_cache(heap);
    }
    /* A static block with an owner is taken for cache that is being filled. */
    const bool is_transient =
        is_cache_request ||
        (heap->has_cache && request->owner != NULL && !is_level_tag(request->tag) &&
         !has_habit(heap, ZONE_PACK_PINNED) && share == ZONE_WHOLE_SHARE);
    const zone_word steps =
        is_last_resort(search) ? WORD_MAX : MOST_STEPS + search->span / SPAN_UNIT;
    job->steps = MOST_STEPS + search->span / SPAN_UNIT;

    if (!is_transient && (heap->has_cache || share < ZONE_WHOLE_SHARE)) {
        job->purge_rate = RATE_ANY;
        if (!has_habit(heap, ZONE_PACK_PINNED)) {
            job->purge_rate =
                zonekit_find_spare(search) ? 0 : lesser(heap->clock.going_rate + 1, RATE_IN_USE);
        }
        zone_block *block = pack_within(job, share);
        if (block != NULL ||
            (share < ZONE_WHOLE_SHARE && (block = pack_within(job, ZONE_WHOLE_SHARE)) != NULL)) {
            if (heap->packed_start != address_of(block) ||
                heap->packed_end < address_of(next_block(block))) {
                heap->packed_start = address_of(block);
                heap->packed_end = address_of(next_block(block));
            }
            return block;
        }
    }
    const bool is_eager = is_cache_request && has_habit(heap, ZONE_PROMOTE_EAGERLY) &&
                          has_slower_tier(first_pool(heap));
    if ((is_eager ? displace_idle(job) : is_transient && find_beside_pinned(search)) ||
        zonekit_find_spare(search) || (heap->has_cache && displace_cheapest(job, steps))) {
        return zonekit_claim(search, is_transient);
    }
    return NULL;
}

#endif
