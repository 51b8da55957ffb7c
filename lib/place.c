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

typedef enum zone_round {
    ROUND_PREFERRED, /* only the pool that the request prefers */
    ROUND_USUAL,     /* the fastest pool only up to the share of the request's kind */
    ROUND_ANYWHERE,
    ROUND_THOROUGH /* every block is looked at, and the quarantine is given up */
} zone_round;

typedef struct zone_search {
    zone_job job;
    const zone_request *request;
    zone_word span; /* with room to align */
    zone_round round;
    zone_place found;
    bool is_island;  /* the frontier should stay below it */
    bool is_crowded; /* the fastest pool had no free block for this cache */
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

static zone_word limit_in(const zone_search *search, const zone_pool *pool)
{
    if (search->round == ROUND_PREFERRED && pool->index != search->request->pool) {
        return 0;
    }
    return hard_limit(pool, search->request);
}

/* A free block of the pool that holds the request, or 0. Each kind looks on its own side first. */
static zone_word spare_in(const zone_search *search, const zone_pool *pool)
{
    const zone_word limit = limit_in(search, pool);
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

/* The same in the fastest pool that has one. Releases the parked blocks if none has. */
static zone_place find_spare(const zone_search *search)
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

/* Finds the lowest place for a pinned block in one pool, and clears it. */
static zone_word clear_lowest(zone_search *search, zone_pool *pool, zone_word limit)
{
    zone_job *const job = &search->job;
    const zone_word span = search->span;
    const zone_place spare = find_spare(search);
    zone_word own_spare = spare_in(search, pool);
    if (own_spare + span > limit) {
        own_spare = 0;
    }
    if (own_spare != 0 && own_spare < pool->frontier) {
        return own_spare;
    }
    const zone_word start = lowest_run(pool, span, limit, search->round == ROUND_THOROUGH);
    job->may_purge = false;
    if (start != 0 && zonekit_gather(job, pool, start, span, &spare)) {
        return start;
    }
    if (spare.gap != 0) {
        search->is_island = own_spare != 0;
        return own_spare;
    }
    job->may_purge = true;
    return start != 0 && zonekit_vacate(job, pool, start, span) ? start : 0;
}

static bool place_lowest(zone_search *search)
{
    zone_heap *const heap = search->job.heap;
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        zone_word limit = limit_in(search, pool);
        if (search->round == ROUND_USUAL && pool == first_pool(heap) && pool->slower != 0) {
            const zone_word soft = soft_limit(heap, pool, search->request);
            limit = soft < limit ? soft : limit;
        }
        if (search->round == ROUND_THOROUGH) {
            zonekit_end_quarantine(pool, 0);
        }
        search->found.pool = pool;
        search->found.gap = quick_gap(pool, search->span, limit);
        /* A heap without cache has nothing to clear, so it first tries every pool quickly. */
        if (search->found.gap == 0 && limit != 0 &&
            (heap->has_cache || search->round != ROUND_USUAL)) {
            search->found.gap = clear_lowest(search, pool, limit);
        }
        if (search->found.gap != 0) {
            return true;
        }
    }
    return false;
}

/* Makes room in the fastest pool before `end` whose cache has a run of at least this age. */
static bool displace_cache(zone_search *search, const zone_pool *end, unsigned min_age)
{
    for (zone_pool *pool = first_pool(search->job.heap); pool != end; pool = slower_pool(pool)) {
        const zone_word gap = limit_in(search, pool)
                                  ? zonekit_find_room(&search->job, pool, search->span, min_age)
                                  : 0;
        if (gap != 0) {
            search->found = (zone_place){pool, gap};
            return true;
        }
    }
    return false;
}

static bool place_cache(zone_search *search)
{
    zone_heap *const heap = search->job.heap;
    heap->has_cache = true;
    const zone_place spare = search->found = find_spare(search);
    if (spare.pool == first_pool(heap)) {
        zonekit_age_a_little(spare.pool);
        return true;
    }
    /* The spare is set aside meanwhile, so that cache on the move cannot take it. */
    zone_word held = 0;
    if (spare.gap != 0) {
        held = top_of_gap(spare.gap, search->span);
        zonekit_write_header(held, zonekit_take(spare.pool, spare.gap, held, search->span), 0, 0);
    }
    search->is_crowded = true;
    search->job.may_purge = held == 0;
    const bool displaced = displace_cache(search, spare.pool, IDLE_AGE);
    if (held == 0) {
        return displaced || displace_cache(search, NULL, 0);
    }
    held = zonekit_release(spare.pool, held, span_of(held));
    if (!displaced) {
        search->found.gap = held;
    }
    return true;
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
    const bool advances = search->found.gap >= pool->frontier && !search->is_island;
    const zone_word taken = zonekit_take(pool, search->found.gap, block, span);
    zonekit_write_header(block, taken, flags,
                         address_of(request->owner ? (void *)request->owner : (void *)pool));
    if (wants_cache(search)) {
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
        if (as_cache ? place_cache(&search) : place_lowest(&search)) {
            const zone_word block = claim(&search);
            if (search.is_crowded) {
                /* A program that never calls zone_upkeep() gets its upkeep here. */
                const zone_word pinning = pin(block);
                search.job.budget = X(9, ZONE_DEFAULT_UPKEEP_BYTES);
                zonekit_tend(&search.job, TEND_STEPS);
                zonekit_unpin(search.found.pool, block, pinning);
            }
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
            heap->newest_block = block;
            zonekit_open_payload(block, 0, (zone_word)request->size);
            return payload_of(block);
        }
        status = zonekit_explain_failure(heap, request);
    }
    zonekit_report(heap, status, NULL, request->size);
    return NULL;
}
