/* zone_realloc() tries, in this order: the free blocks beside the block, a free block elsewhere,
 * the idle cache after it, any place that an allocation could have, and all the cache around it. */
#include "../heap/held.h"
#include "../heap/resize.h"
#include "call.h"

#ifdef ZONE_NO_CACHE
#define grow_over_cache(job, pool, block, rate) NULL
#else
/* The start of the run of free and cache blocks that ends at `block`. Blocks have no link back. */
static zone_block *run_before(const zone_pool *pool, const zone_block *block)
{
    zone_block *start = first_block(pool);
    for (zone_block *each = start; each != block; each = next_block(each)) {
        start = is_pinned(each) ? next_block(each) : start;
    }
    return start;
}

static bool clear_range(zone_job *job, zone_block *start, zone_word span)
{
    zone_job part = *job;
    part.search.gap = start;
    part.search.span = span;
    const bool is_clear = span == 0 || zonekit_clear(&part);
    job->budget = part.budget;
    return is_clear;
}

/* Clears cache of a rate below `rate` beside a pinned block, if that gives it room. Only the last
 * resort looks below it. */
static zone_block *grow_over_cache(zone_job *job, zone_pool *pool, zone_block *block,
                                   zone_word rate)
{
    zone_search *const search = &job->search;
    const zone_word span = zonekit_span_for(search->heap, search->request);
    const zone_word limit = zonekit_limit_in(search, pool);
    zone_block *const next = next_block(block);
    zone_block *end = next;
    while (distance(block, end) < span && !zonekit_is_barrier(search, end) &&
           rate_of(search->heap, end) < rate) {
        end = next_block(end);
    }
    const zone_word top = lesser(lesser(address_of(end), limit), address_of(block) + span);
    zone_block *start = block;
    if (top < address_of(block) + span) {
        /* The lowest block that must go is the last that leaves room. */
        start = is_last_resort(search) ? run_before(pool, block) : gap_before(block);
        if (top < address_of(start) + search->span) {
            return NULL;
        }
        while (address_of(next_block(start)) + search->span <= top) {
            start = next_block(start);
        }
        start = gap_before(start);
    }
    search->pool = pool;
    job->purge_rate = rate;
    job->steps = 0; /* no cache moves over other cache, which might lie in either range */
    if (!clear_range(job, next, top - lesser(top, address_of(next)))) {
        return NULL;
    }
    job->budget = 0; /* or it might move to the range just cleared */
    return clear_range(job, start, distance(start, block)) ? zonekit_resize(search, block) : NULL;
}
#endif

static zone_block *resize_in_pool(zone_search *search, zone_pool *pool, zone_block *block)
{
    search->pool = pool;
    return zonekit_resize(search, block);
}

/* The block is pinned meanwhile, so that making room cannot purge it. */
static zone_block *resize(zone_job *job, zone_pool *pool, zone_block *block)
{
    zone_search *const search = &job->search;
    const zone_request *const request = search->request;
    const zone_word first_round = search->round;
    /* A block may grow where it is, even if it would prefer another pool. */
    const zone_word own_round = request->pool == pool->index ? first_round : ROUND_USUAL;
    search->round = own_round;
    zone_block *resized = resize_in_pool(search, pool, block);
    if (resized != NULL) {
        return resized;
    }
    const bool has_spare = zonekit_find_spare(search);
    if (!has_spare && ((resized = resize_in_pool(search, pool, block)) != NULL ||
                       (resized = grow_over_cache(job, pool, block, RATE_IN_USE)) != NULL)) {
        return resized;
    }

    search->round = first_round;
    zone_block *const copy = zonekit_run_search(job, ROUND_LAST);
    if (copy == NULL) {
        search->round = own_round | 1;
        resized = resize_in_pool(search, pool, block);
        return resized != NULL ? resized : grow_over_cache(job, pool, block, RATE_ANY);
    }
    const zone_word kept = lesser(zonekit_payload_size(block), (zone_word)request->size);
    set_head(copy, 0, head_of(block) & HEAD_HISTORY);
    zonekit_open_range(payload_of(copy), kept);
    zonekit_copy_words(payload_of(copy), payload_of(block), kept);
    zonekit_open_payload(copy, kept, (zone_word)request->size);
    zonekit_free_block(search->heap, pool, block);
    return copy;
}

static void *reallocate(zone_heap *heap, zone_pool *pool, zone_block *block,
                        const zone_request *request)
{
    zone_job job;
    zone_status status = zonekit_start_search(&job.search, heap, request);
    if (status == ZONE_OK) {
        if (WITH_CACHE) {
            fund_allocation(&job);
        }
        set_head(block, HEAD_TAG, tag_field(is_cache(block) ? ZONE_TAG_STATIC : request->tag));
        zone_block *const resized = resize(&job, pool, block);
        block = resized != NULL ? resized : block;
        set_head(block, HEAD_TAG, tag_field(request->tag));
        if (WITH_CACHE && is_cache(block)) {
            zonekit_note_cache(zonekit_pool_of(heap, block), block);
        }
        if (resized != NULL) {
            tell_owner(heap, block, payload_of(block));
            return payload_of(block);
        }
        job.search.round = ROUND_LAST;
        status = zonekit_explain_failure(&job.search);
    }
    (void)zonekit_report(heap, status, NULL, request->size);
    return NULL;
}

ZONE_COLD void *zone_realloc(zone_heap *heap, void *block, size_t size)
{
    if (block == NULL) {
        return zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
    }
    void *payload = NULL;
    zonekit_enter(heap);
    zone_pool *const pool = zonekit_accept(heap, block);
    if (pool != NULL) {
        zone_request request = zonekit_request_of(pool, block_of(block));
        request.size = size;
        payload = reallocate(heap, pool, block_of(block), &request);
        TRACE_CALL(heap, .kind = ZONE_CALL_REALLOC, .block = payload, .previous = block,
                   .request = request);
    }
    zonekit_leave(heap);
    return payload;
}
