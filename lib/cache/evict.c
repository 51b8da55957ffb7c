/* How cache gets out of the way. */
#include "cache.h"

#ifndef ZONE_NO_CACHE

ZONE_COLD bool zonekit_may_move(const zone_job *job, const zone_block *block)
{
    return !(head_of(block) & (HEAD_DEMAND | HEAD_BOUND | HEAD_UNWANTED)) &&
           zonekit_span(block) <= job->budget;
}

ZONE_COLD void zonekit_start_move(zone_search *search, zone_heap *heap, const zone_block *block)
{
    static const zone_request no_demand = {.tag = ZONE_TAG_STATIC};
    (void)zonekit_start_search(search, heap, &no_demand);
    search->span = zonekit_span(block);
}

/* Copies a block to the free block that `to` has found, and leaves in `*block` what is to be freed.
 * A search without a request stands for the free block just below, to whose start it slides. */
static zone_block *copy_block(zone_block **block, const zone_block_info *info,
                              const zone_search *to)
{
    const zone_word head = head_of(*block);
    const zone_word size = (zone_word)info->size;
    const zone_word slide = to->request == NULL ? free_span(to->gap) : 0;
    zone_block *const copy =
        slide ? zonekit_take(to->pool, to->gap, to->gap, slide)
              : zonekit_take(to->pool, to->gap, zonekit_top_of_gap(to), to->span);
    const zone_word span = slide ? to->span : zonekit_span(copy);
    if (slide) {
        store(&(*block)->head, 0);
        keep_marks(to->pool, copy, slide + span);
        *block = block_at(copy, span);
    }
    zonekit_open_range(payload_of(copy), slide ? lesser(slide, size) : size);
    zonekit_copy_words(payload_of(copy), info->payload, size);
    zonekit_write_block(copy, span, head, info->owner);
    if (slide) {
        store(&(*block)->head, FORM_PLAIN);
        store(&(*block)->span_or_owner, slide);
    } else {
        zonekit_scribble(*block);
    }
    zonekit_open_payload(copy, size, size);
    return copy;
}

ZONE_COLD void zonekit_evict(zone_job *job, zone_pool *pool, zone_block *block,
                             const zone_search *to)
{
    zone_heap *const heap = job->search.heap;
    const zone_config *const config = config_of(heap);
    zone_block_info before;
    zone_block_info after;
    zonekit_describe(pool, block, &before);
    (void)passes(heap, zonekit_check_guard(block), block);
    if (to != NULL) {
        const zone_block *const copy = copy_block(&block, &before, to);
        zonekit_describe(to->pool, copy, &after);
        tell_owner(heap, copy, after.payload);
        zonekit_note_cache(to->pool, copy);
        if (is_silent(heap, copy)) {
            enqueue(to->pool, copy);
        }
        job->budget -= to->span;
        heap->clock.credit -= lesser(heap->clock.credit, to->span);
    } else {
        zonekit_note_purge(heap, block, before.owner);
        tell_owner(heap, block, NULL);
        zonekit_scribble(block);
    }
    zonekit_close_range(block, zonekit_span(block));
    (void)zonekit_release(pool, block);
    if (config->on_evict != NULL) {
        config->on_evict(observer_of(config), &before, to != NULL ? &after : NULL);
    }
}

ZONE_COLD zone_block *zonekit_obstacle(const zone_search *search)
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
    if (must_stay_fast(run->heap, block)) {
        home.slowest_tier = run->pool->tier;
    }
    const zone_word rate = lesser(rate_of(run->heap, block) - RATE_DOUBLING, RATE_IN_USE);
    if (!zonekit_find_room(job, &home, lesser(rate, job->purge_rate))) {
        return false;
    }
    for (zone_block *victim; (victim = zonekit_obstacle(&home)) != NULL;) {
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
    /* What is worth no more than the cache that was last purged is not worth a copy. */
    const zone_word copy_rate = has_habit(run->heap, ZONE_PROMOTE_EAGERLY)
                                    ? 0
                                    : lesser(run->heap->clock.going_rate + 1, RATE_IN_USE);
    for (zone_block *block; (block = zonekit_obstacle(run)) != NULL;) {
        if (!is_cache(block) || !(purge_below(job, run->pool, block, copy_rate) ||
                                  (zonekit_may_move(job, block) && rehouse(job, block)) ||
                                  purge_below(job, run->pool, block, RATE_ANY))) {
            return false;
        }
    }
    return true;
}

#endif
