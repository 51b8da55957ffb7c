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

ZONE_COLD zone_block *zonekit_run_search(zone_job *job, zone_round last_round)
{
    zone_search *const search = &job->search;
    for (;; ++search->round) {
#ifdef ZONE_NO_CACHE
        search->round |= 1; /* without cache, a last resort costs no more */
        zone_block *const block = zonekit_find_spare(search) ? zonekit_claim(search, false) : NULL;
#else
        zone_block *const block = zonekit_place(job);
#endif
        if (block != NULL || search->round >= last_round) {
            return block;
        }
    }
}

static zone_block *allocate(zone_job *job)
{
    zone_search *const search = &job->search;
    const zone_request *const request = search->request;
    if (WITH_CACHE) {
        fund_allocation(job);
        purge_everything(job);
    }
    if (search->span <= MAX_PARKED_SPAN && request->tag == ZONE_TAG_STATIC &&
        request->owner == NULL && !has_demand(request)) {
        void *const payload = unpark(search->heap, search->span / SPAN_UNIT);
        if (payload != NULL) {
            return block_of(payload);
        }
    }
    zone_block *const block = zonekit_run_search(job, ROUND_LAST);
    if (WITH_CACHE && block != NULL && request->owner != NULL) {
        zonekit_note_load(search->heap, search->pool, block, request->owner);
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
        (void)zonekit_report(heap, status == ZONE_OK ? zonekit_explain_failure(&job.search) : status,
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

/* A plain static request makes the general search's first choices here, in fewer instructions. */
void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    if (tag != ZONE_TAG_STATIC || owner != NULL) {
        return alloc_generally(heap, size, tag, owner);
    }
    /* A size of 0 wraps round, and so takes the general path. */
    if (size - 1 < heap->unpark_size) {
        void *const payload = unpark(heap, (zone_word)(size - 1) / SPAN_UNIT + 2);
        if (payload != NULL) {
            return payload;
        }
    }
    if (size - 1 < heap->quick_size) {
        const zone_word span = span_holding((zone_word)size + HEADER_BYTES, false);
        const unsigned bin = bin_of(span);
        zone_pool *pool = first_pool(heap);
        do {
            zone_link *link = pointer_to(pool->bins[bin]);
            if ((link != NULL && load(&link->span) >= span) || (link = link_above(pool, bin)) != NULL) {
                return zonekit_split(pool, link, span);
            }
        } while ((pool = next_pool(pool)) != NULL);
    }
    return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
}
