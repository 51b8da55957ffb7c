/* The general path of allocation: checks the request, runs the search, and makes the block. */
#include "place.h"
#include "bins.h"
#include "checks.h"
#include "park.h"

static bool is_plain(const zone_request *request)
{
    return request->alignment <= SPAN_UNIT && request->caps == 0 &&
           request->placement == ZONE_PLACE_ANY;
}

zone_word zonekit_limit_in(const zone_search *search, const zone_pool *pool)
{
    if (search->round == ROUND_PREFERRED && pool->index != search->request->pool) {
        return 0;
    }
    return hard_limit(pool, search->request);
}

/* A free block of the pool that holds the request, or 0. Each kind looks on its own side first. */
static zone_word spare_in(const zone_search *search, const zone_pool *pool)
{
    const zone_word limit = zonekit_limit_in(search, pool);
    for (int side = 0; side < 2; ++side) {
        const zone_bins *const bins =
            side == wants_cache(search) ? &pool->pinned_bins : &pool->cache_bins;
        const zone_word gap = zonekit_find_free(bins, search->span, ALL_PROBES);
        if (gap != 0 && gap + search->span <= limit) {
            return gap;
        }
    }
    return 0;
}

/* Releases the parked blocks if there is none without them. */
zone_place zonekit_find_spare(const zone_search *search)
{
    zone_heap *const heap = search->job.heap;
    zone_place spare = {NULL, 0};
    do {
        for (spare.pool = first_pool(heap); spare.pool; spare.pool = slower_pool(spare.pool)) {
            spare.gap = spare_in(search, spare.pool);
            if (spare.gap != 0) {
                return spare;
            }
        }
    } while (zonekit_unpark(heap));
    return spare;
}

/* Turns the free block that was found into the block that was asked for. */
static zone_word claim(const zone_search *search)
{
    const zone_request *const request = search->request;
    zone_pool *const pool = search->found.pool;
    const zone_word span = span_for(request->size);
    zone_word block = search->found.gap;
    zone_word flags = tag_bits(request->tag) | search->job.heap->guarded;
    if (!is_plain(request)) {
        flags |=
            requires_pool(request) || is_exclusive(pool) ? BLOCK_FIXED | BLOCK_BOUND : BLOCK_FIXED;
    }
    if (request->alignment > SPAN_UNIT) {
        const zone_word mask = (zone_word)request->alignment - 1;
        if ((block + HEADER_BYTES) & mask) {
            block = ((block + MIN_SPAN + HEADER_BYTES + mask) & ~mask) - HEADER_BYTES;
        }
    } else if (wants_cache(search)) {
        block = top_of_gap(block, span);
    }
    if (request->owner != NULL) {
        flags |= wants_cache(search) ? BLOCK_OWNED : BLOCK_OWNED | BLOCK_WATCHED;
    }
    const bool advances = search->found.gap >= pool->frontier;
    const zone_word taken = zonekit_take(pool, search->found.gap, block, span);
    zonekit_write_header(block, taken, flags,
                         address_of(request->owner ? (void *)request->owner : (void *)pool));
    if (wants_cache(search)) {
        zonekit_note_stray(pool, block);
        return block;
    }
    if (advances) {
        zonekit_move_frontier(pool, block + taken);
    }
    if (search->job.heap->has_cache || request->owner != NULL) {
        search->job.heap->newest_pinned = block;
    }
    return block;
}

static zone_status validate(const zone_request *request)
{
    if (!is_valid_tag(request->tag)) {
        return ZONE_BAD_TAG;
    }
    if (request->tag >= ZONE_TAG_PURGE_LEVEL && request->owner == NULL) {
        return ZONE_NEEDS_OWNER;
    }
    if (request->alignment & (request->alignment - 1)) {
        return ZONE_BAD_ALIGNMENT;
    }
    return request->size >= MAX_POOL_BYTES || request->alignment >= MAX_POOL_BYTES / 2
               ? ZONE_TOO_LARGE
               : ZONE_OK;
}

#ifdef ZONE_DEBUG_PURGE
static void purge_everything(const zone_job *job)
{
    for (zone_pool *pool = first_pool(job->heap); pool != NULL; pool = slower_pool(pool)) {
        for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
            if (is_cache(block)) {
                const zone_word merged = gap_start(block);
                zonekit_purge(job, pool, block);
                block = merged;
            }
        }
    }
}
#else
#define purge_everything(job) ((void)0)
#endif

static zone_word place(zone_heap *heap, const zone_request *request)
{
    zone_search search = {
        .job = {heap, NO_ADDRESS, false},
        .request = request,
        .span = padded_span(request),
        .round = request->placement == ZONE_PLACE_PREFER ? ROUND_PREFERRED : ROUND_USUAL,
    };
    purge_everything(&search.job);
    if (search.span <= MAX_PARKED_SPAN && request->tag == ZONE_TAG_STATIC &&
        request->owner == NULL && is_plain(request)) {
        const zone_word payload = unpark(heap, search.span / SPAN_UNIT);
        if (payload != 0) {
            return payload - HEADER_BYTES;
        }
    }
    for (; search.round <= ROUND_THOROUGH; ++search.round) {
        const bool as_cache = wants_cache(&search) && search.round <= ROUND_USUAL;
        if (as_cache ? zonekit_place_cache(&search) : zonekit_place_lowest(&search)) {
            const zone_word block = claim(&search);
            zonekit_tend_after(&search.job, search.found.pool, block, search.missed);
            return block;
        }
    }
    return 0;
}

/* Leaves the owner to the caller. */
void *zonekit_allocate(zone_heap *heap, const zone_request *request)
{
    zone_status status = validate(request);
    if (status == ZONE_OK) {
        const zone_word block = place(heap, request);
        if (block != 0) {
            zonekit_open_payload(block, 0, (zone_word)request->size);
            return payload_of(block);
        }
        status = zonekit_explain_failure(heap, request);
    }
    zonekit_report(heap, status, NULL, request->size);
    return NULL;
}
