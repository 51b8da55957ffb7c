/* Allocation: choosing a pool and a place in it.
 *
 * A pinned block takes the lowest place that only cache occupies, in the fastest pool
 * that its kind may still fill. A cache block takes the place of idle cache in the
 * fastest pool. Neither purges while it has a spare: a free block that would hold it. */
#include "bins.h"
#include "checks.h"
#include "park.h"
#include "tier.h"

/* Cache this young is in use, and gives way only when no pool has anything older. */
#define IDLE_AGE X(7, 2U)
#define TEND_STEPS X(8, 32U)

/* The search among strays gives up after this many blocks, and one more for each 32 bytes. */
#define STRAY_STEPS 64U

typedef struct zone_search {
    zone_job job;
    const zone_request *request;
    zone_word span; /* with room to align */
    zone_pool *pool;
    zone_word gap;  /* the free block found, in `pool` */
    bool is_island; /* the frontier should stay below it */
} zone_search;

static bool is_plain(const zone_request *request)
{
    return request->alignment <= SPAN_UNIT && request->caps == 0 &&
           request->placement == ZONE_PLACE_ANY;
}

static bool wants_cache(const zone_search *search)
{
    return search->request->tag >= ZONE_TAG_PURGE_LEVEL;
}

/* A free block of the pool that holds the request below `limit`, or 0. */
static zone_word find_spare(const zone_search *search, const zone_pool *pool, zone_word limit,
                            unsigned probes)
{
    /* Each kind looks on its own side first. */
    const zone_bins *bins = wants_cache(search) ? &pool->cache_bins : &pool->pinned_bins;
    for (int side = 0; side < 2; ++side) {
        const zone_word gap = zonekit_find_free(bins, search->span, probes);
        if (gap != 0 && gap + search->span <= limit) {
            return gap;
        }
        bins = bins == &pool->cache_bins ? &pool->pinned_bins : &pool->cache_bins;
    }
    return 0;
}

/* Sets the top of a spare aside, so that cache on the move cannot take it. */
static zone_word hold_spare(zone_pool *pool, zone_word gap, zone_word span)
{
    const zone_word held = top_of_gap(gap, span);
    zonekit_write_header(held, zonekit_take(pool, gap, held, span), 0, 0);
    return held;
}

static zone_word return_spare(zone_pool *pool, zone_word held)
{
    const zone_word gap = gap_start(held);
    zonekit_release(pool, held, span_of(held));
    return gap;
}

/* The lowest run of free and cache blocks that holds `span` bytes below `limit`, or 0.
 * Unless `thorough`, it looks only where strays may be, and not for long. */
static zone_word lowest_run(zone_pool *pool, zone_word span, zone_word limit, bool thorough)
{
    zone_word start = thorough ? pool->start : zonekit_scan_start(pool);
    zone_word steps = STRAY_STEPS + (span >> 5);
    for (zone_word block = start; start + span <= limit && start + span > start;) {
        if (block - start >= span) {
            return start;
        }
        if (!is_pinned(block)) {
            block += span_of(block);
        } else if (thorough) {
            start = block += span_of(block);
        } else if (block < pool->frontier && steps-- == 0) {
            start = block = pool->frontier;
        } else {
            start = block = zonekit_scan_next(pool, block);
        }
    }
    return 0;
}

/* Finds the lowest place in one pool and clears it. */
static bool clear_lowest(zone_search *search, zone_pool *pool, zone_word limit, bool thorough)
{
    zone_job *const job = &search->job;
    const zone_word span = search->span;
    zone_word start = 0;
    zone_word spare = 0;
    do {
        spare = find_spare(search, pool, limit, ALL_PROBES);
        start =
            spare != 0 && spare < pool->frontier ? spare : lowest_run(pool, span, limit, thorough);
    } while (spare == 0 && zonekit_unpark(job->heap));
    if (start == 0) {
        start = spare;
    }
    search->pool = pool;
    search->gap = start;
    if (start == 0 || (is_free(start) && free_span(start) >= span)) {
        return start != 0;
    }
    job->may_purge = spare == 0;
    if (job->may_purge) {
        return zonekit_vacate(job, pool, start, span);
    }
    const zone_word held = hold_spare(pool, spare, span);
    const bool vacated = zonekit_vacate(job, pool, start, span);
    (void)return_spare(pool, held);
    if (!vacated && !zonekit_slide(job, pool, start, span)) {
        search->gap = find_spare(search, pool, limit, ALL_PROBES);
        search->is_island = true;
    }
    return search->gap != 0;
}

/* In the first round only a preferred pool is open. */
static zone_word limit_in_round(const zone_search *search, const zone_pool *pool, bool preferring)
{
    return preferring && pool->index != search->request->pool ? 0
                                                              : hard_limit(pool, search->request);
}

static bool place_cache(zone_search *search, bool preferring)
{
    zone_job *const job = &search->job;
    zone_pool *spare_pool = NULL;
    zone_word spare = 0;
    bool fastest = true;
    do {
        for (spare_pool = first_pool(job->heap); spare_pool; spare_pool = slower_pool(spare_pool)) {
            const zone_word limit = limit_in_round(search, spare_pool, preferring);
            spare = find_spare(search, spare_pool, limit, ALL_PROBES);
            if (spare != 0) {
                break;
            }
            fastest = fastest && limit == 0;
        }
    } while (spare == 0 && zonekit_unpark(job->heap));
    search->pool = spare_pool;
    search->gap = spare;
    if (spare != 0 && fastest) {
        zonekit_age_a_little(spare_pool);
        return true;
    }

    const zone_word held = spare ? hold_spare(spare_pool, spare, search->span) : 0;
    job->may_purge = spare == 0;
    zone_job tending = {job->heap, X(9, ZONE_DEFAULT_UPKEEP_BYTES), false};
    zonekit_tend(&tending, TEND_STEPS);
    search->gap = 0;
    for (int min_age = IDLE_AGE; min_age >= (spare ? (int)IDLE_AGE : 0); min_age -= (int)IDLE_AGE) {
        for (zone_pool *pool = first_pool(job->heap); pool != spare_pool && search->gap == 0;
             pool = slower_pool(pool)) {
            if (limit_in_round(search, pool, preferring) != 0) {
                search->pool = pool;
                search->gap = zonekit_find_room(job, pool, search->span, (unsigned)min_age);
            }
        }
    }
    if (held != 0) {
        spare = return_spare(spare_pool, held);
        if (search->gap == 0) {
            search->pool = spare_pool;
            search->gap = spare;
        }
    }
    return search->gap != 0;
}

typedef enum zone_round { ROUND_PREFERRED, ROUND_USUAL, ROUND_ANYWHERE, ROUND_THOROUGH } zone_round;

static bool place_in_round(zone_search *search, zone_round round)
{
    const zone_request *const request = search->request;
    zone_heap *const heap = search->job.heap;
    if (wants_cache(search) && round != ROUND_THOROUGH) {
        return round != ROUND_ANYWHERE && place_cache(search, round == ROUND_PREFERRED);
    }
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        zone_word limit = limit_in_round(search, pool, round == ROUND_PREFERRED);
        if (round == ROUND_USUAL && pool == first_pool(heap) && pool->slower != 0) {
            const zone_word soft = soft_limit(heap, pool, request);
            limit = soft < limit ? soft : limit;
        }
        search->pool = pool;
        search->gap = quick_gap(pool, search->span, limit);
        if (search->gap != 0) {
            return true;
        }
        if (round == ROUND_THOROUGH) {
            zonekit_end_quarantine(pool, 0);
        }
        /* A heap without cache has nothing to clear, so it tries every pool quickly first. */
        if (limit != 0 && (heap->has_cache || round != ROUND_USUAL) &&
            clear_lowest(search, pool, limit, round == ROUND_THOROUGH)) {
            return true;
        }
    }
    return false;
}

/* Turns the free block that was found into the block that was asked for. */
static zone_word claim(const zone_search *search)
{
    const zone_request *const request = search->request;
    zone_pool *const pool = search->pool;
    const zone_word span = span_for(request->size);
    zone_word block = search->gap;
    zone_word flags = tag_bits(request->tag) | search->job.heap->guarded;
    if (!is_plain(request)) {
        flags |= BLOCK_FIXED;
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
    const bool advances = search->gap >= pool->frontier && !search->is_island;
    const zone_word taken = zonekit_take(pool, search->gap, block, span);
    zonekit_write_header(block, taken, flags,
                         address_of(request->owner ? (void *)request->owner : (void *)pool));
    if (wants_cache(search)) {
        search->job.heap->has_cache = true;
        zonekit_note_stray(pool, block);
    } else if (advances) {
        zonekit_move_frontier(pool, block + taken);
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
    zone_search search = {{heap, NO_ADDRESS, false}, request, padded_span(request), NULL, 0, false};
    purge_everything(&search.job);
    if (search.span <= MAX_PARKED_SPAN && request->tag == ZONE_TAG_STATIC &&
        request->owner == NULL && is_plain(request)) {
        const zone_word payload = unpark(heap, search.span / SPAN_UNIT);
        if (payload != 0) {
            return payload - HEADER_BYTES;
        }
    }
    int round = request->placement == ZONE_PLACE_PREFER ? ROUND_PREFERRED : ROUND_USUAL;
    for (; round <= ROUND_THOROUGH; ++round) {
        if (place_in_round(&search, (zone_round)round)) {
            return claim(&search);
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
            heap->newest_block = block;
            zonekit_open_payload(block, 0, (zone_word)request->size);
            return payload_of(block);
        }
        status = zonekit_explain_failure(heap, request);
    }
    zonekit_report(heap, status, NULL, request->size);
    return NULL;
}
