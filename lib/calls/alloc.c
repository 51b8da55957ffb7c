/* The calls that allocate. */
#include "../heap/bins.h"
#include "../heap/held.h"
#include "call.h"

#if defined(ZONE_DEBUG_PURGE) && !defined(ZONE_NO_CACHE)
static void purge_everything(zone_job *job)
{
    EACH_POOL (pool, job->search.heap) {
        EACH_BLOCK (block, pool) {
            if (is_cache(block)) {
                zone_block *const merged = gap_before(block);
                zonekit_evict(job, pool, block, NULL);
                block = merged;
            }
        }
    }
}
#else
#define purge_everything(job) ((void)0)
#endif

ZONE_COLD zone_block *zonekit_try_round(zone_job *job)
{
#ifdef ZONE_NO_CACHE
    give_up_bounds(&job->search); /* without cache, a last resort costs no more */
    return zonekit_find_spare(&job->search) ? zonekit_claim(&job->search, false) : NULL;
#else
    purge_everything(job);
    return zonekit_place(job);
#endif
}

/* A parked block for a plain request, or NULL. Where the tier matters the block may lie in the
 * wrong one, so it is released instead: left parked, such blocks would pile up. */
static zone_block *take_parked(const zone_job *job)
{
    zone_heap *const heap = job->search.heap;
    void *const payload = unpark(heap, job->search.span / SPAN_UNIT);
    if (payload == NULL) {
        return NULL;
    }
    if (WITH_CACHE && job->leave != LEAVE_UNKNOWN && is_tiered(heap)) {
        (void)zonekit_release(zonekit_pool_of(heap, payload), block_of(payload));
        return NULL;
    }
    return block_of(payload);
}

static zone_block *allocate(zone_job *job)
{
    zone_search *const search = &job->search;
    const zone_request *const request = search->request;
    if (WITH_CACHE) {
        ZONE_ON_STEPS(10); /* through the layers, and back */
        budget_allocation(job);
        job->leave = zonekit_bytes_to_leave(search->heap, request);
        purge_everything(job);
    }
    zone_block *block;
    if (search->span <= MAX_PARKED_SPAN && request->tag == ZONE_TAG_STATIC &&
        request->owner == NULL && zonekit_demand_flag(request) == 0 &&
        (block = take_parked(job)) != NULL) {
        return block;
    }
    while ((block = zonekit_try_round(job)) == NULL && search->round != ROUND_LAST) {
        ++search->round;
    }
    if (WITH_CACHE && block != NULL && request->owner != NULL) {
        set_head(block, 0, job->leave < ZONE_HOT_BYTES ? HEAD_HOT : 0);
        zonekit_note_load(search->heap, search->pool, block, request->owner);
    }
    if (WITH_CACHE && block != NULL) {
        zonekit_make_up_for_upkeep(job);
    }
    return block;
}

ZONE_COLD void *zone_alloc_request(zone_heap *heap, const zone_request *request)
{
    zone_job job;
    void *payload = NULL;
    zonekit_enter(heap);
    const zone_status status = zonekit_start_search(&job.search, heap, request);
    zone_block *const block = status == ZONE_OK ? allocate(&job) : NULL;
    if (block != NULL) {
        zonekit_open_payload(block, 0, (zone_word)request->size);
        payload = payload_of(block);
        if (request->owner != NULL) {
            *request->owner = payload;
        }
    } else {
        (void)zonekit_report(heap,
                             status == ZONE_OK ? zonekit_explain_failure(&job.search) : status,
                             NULL, request->size);
    }
    TRACE_CALL(heap, .kind = ZONE_CALL_ALLOC, .block = payload, .request = *request);
    zonekit_leave(heap);
    return payload;
}

ZONE_COLD void *zone_alloc_aligned(zone_heap *heap, size_t alignment, size_t size, int tag,
                                   void **owner)
{
    const zone_request request = {size, tag, owner, alignment, 0, ZONE_PLACE_ANY, 0};
    return zone_alloc_request(heap, &request);
}

static ZONE_COLD void *alloc_generally(zone_heap *heap, size_t size, int tag, void **owner)
{
    return zone_alloc_aligned(heap, 0, size, tag, owner);
}

/* The rest of the general search, for a plain heap. It keeps a failing call short. */
static ZONE_COLD void *alloc_from_any_bin(zone_heap *heap, size_t size)
{
    if (heap->quick_size == 0 || size - 1 >= MAX_POOL_BYTES / 2 ||
        (WITH_CACHE && size > heap->quick_size && config_of(heap)->hint_count != 0)) {
        return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
    }
    const zone_word span = span_holding((zone_word)size + HEADER_BYTES, false);
    zone_link *link;
    for (zone_pool *pool = next_pool(home_pool(heap)); pool != NULL; pool = next_pool(pool)) {
        if (first_choice(pool, span, &link)) {
            return zonekit_split(pool, link, span);
        }
    }
    zone_word held = heap->park_floor - heap->empty_park_floor;
    zone_word lacking = span;
    zone_status status = ZONE_TOO_LARGE;
    EACH_POOL (pool, heap) {
        for (link = pointer_to(pool->bins[bin_of(span)]); link;
             link = pointer_to(load(&link->next))) {
            if (load(&link->span) >= span) {
                return zonekit_split(pool, link, span);
            }
        }
        held |= pool->quarantined_bytes;
        lacking -= lesser(lacking, pool->free_bytes);
        status = pool->end - pool->start >= span ? ZONE_FULL : status;
    }
    if (held != 0) {
        return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
    }
    (void)zonekit_report(heap, status == ZONE_FULL && lacking == 0 ? ZONE_FRAGMENTED : status, NULL,
                         size);
    return NULL;
}

static ZONE_APART void *alloc_from_bins(zone_heap *heap, size_t size)
{
    if (size - 1 >= heap->quick_size) {
        return alloc_from_any_bin(heap, size);
    }
    const zone_word span = span_holding((zone_word)size + HEADER_BYTES, false);
    zone_link *link;
    return first_choice(home_pool(heap), span, &link) ? zonekit_split(home_pool(heap), link, span)
                                                      : alloc_from_any_bin(heap, size);
}

/* A plain static request makes the general search's first choices here, in fewer instructions. */
void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    if (tag != ZONE_TAG_STATIC || owner != NULL) {
        return alloc_generally(heap, size, tag, owner);
    }
    /* A size of 0 wraps round, and so takes the general path. */
    if (size - 1 < heap->unpark_size) {
        const zone_word units = (zone_word)(size - 1) / SPAN_UNIT + 2;
        if (heap->parked[units] != 0) {
            return unpark(heap, units);
        }
    }
    return alloc_from_bins(heap, size);
}
