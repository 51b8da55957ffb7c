/* How cache gets out of the way. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

#ifndef MOVE_MARGIN
#define MOVE_MARGIN RATE_DOUBLING
#endif

ZONE_COLD bool zonekit_may_move(const zone_job *job, const zone_block *block)
{
    return !(head_of(block) & HEAD_DEMAND) && zonekit_span(block) <= job->budget;
}

ZONE_COLD void zonekit_start_move(zone_search *search, zone_heap *heap, const zone_block *block)
{
    static const zone_request no_demand = {.tag = ZONE_TAG_STATIC};
    (void)zonekit_start_search(search, heap, &no_demand);
    search->span = zonekit_span(block);
}

ZONE_COLD void zonekit_evict(zone_job *job, zone_pool *pool, zone_block *block,
                             const zone_search *to)
{
    zone_heap *const heap = job->search.heap;
    const zone_config *const config = config_of(heap);
    zone_block_info before;
    zone_block_info after = {0};
    zonekit_describe(pool, block, &before);
    (void)passes(heap, zonekit_check_guard(block), block);
    if (to != NULL) {
        zone_block *const copy = zonekit_take(to->pool, to->gap, zonekit_top_of_gap(to), to->span);
        zonekit_write_block(copy, zonekit_span(copy), head_of(block), before.owner);
        zonekit_open_range(payload_of(copy), (zone_word)before.size);
        zonekit_copy_words(payload_of(copy), before.payload, (zone_word)before.size);
        zonekit_open_payload(copy, (zone_word)before.size, (zone_word)before.size);
        zonekit_describe(to->pool, copy, &after);
        note_cache(to->pool, copy);
        job->budget -= to->span;
        heap->clock.credit -= lesser(heap->clock.credit, to->span);
    } else {
        zonekit_note_purge(heap, block, before.owner);
    }
    tell_owner(heap, block, after.payload);
    zonekit_scribble(block);
    zonekit_close_range(block, (zone_word)before.span);
    (void)zonekit_release(pool, block);
    if (config->on_evict != NULL) {
        config->on_evict(observer_of(config), &before, to != NULL ? &after : NULL);
    }
}

/* The first block in the way of what a search has found, or NULL. */
static ZONE_COLD zone_block *obstacle(const zone_search *search)
{
    zone_block *const start = search->gap;
    if (!is_free(start)) {
        return start;
    }
    return free_span(start) < search->span ? next_block(start) : NULL;
}

/* Purges a block if the job allows it and its rate is below `rate`. */
static ZONE_COLD bool purge_below(zone_job *job, zone_pool *pool, zone_block *block, zone_word rate)
{
    if (rate_of(job->search.heap, block) >= lesser(rate, job->purge_rate) ||
        zonekit_span(block) <= job->purge_span) {
        return false;
    }
    zonekit_evict(job, pool, block, NULL);
    return true;
}

/* Moves a block out of the job's run: to a free block, or else over cache that is much cheaper. */
static bool rehouse(zone_job *job, zone_block *block)
{
    const zone_search *const run = &job->search;
    zone_search home;
    zonekit_start_move(&home, run->heap, block);
    home.avoid_start = address_of(run->gap);
    home.avoid_end = home.avoid_start + run->span;
    if (is_silent(run->heap, block)) {
        home.slowest_tier = run->pool->tier;
    }
    const zone_word rate = lesser(rate_of(run->heap, block) - MOVE_MARGIN, RATE_IN_USE);
    if (!zonekit_find_room(job, &home, lesser(rate, job->purge_rate))) {
        return false;
    }
    for (zone_block *victim; (victim = obstacle(&home)) != NULL;) {
        if (!purge_below(job, home.pool, victim, RATE_ANY)) {
            return false;
        }
    }
    zonekit_evict(job, run->pool, block, &home);
    return true;
}

ZONE_COLD bool zonekit_clear(zone_job *job)
{
    const zone_search *const run = &job->search;
    for (zone_block *block; (block = obstacle(run)) != NULL;) {
        /* What is worth no more than the cache that was last purged is not worth a copy. */
        if (!is_cache(block) ||
            !(purge_below(job, run->pool, block, lesser(run->heap->clock.going_rate + 1, RATE_IN_USE)) ||
              (zonekit_may_move(job, block) && rehouse(job, block)) ||
              purge_below(job, run->pool, block, RATE_ANY))) {
            return false;
        }
    }
    return true;
}

#endif
