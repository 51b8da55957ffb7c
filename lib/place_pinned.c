/* A pinned block takes the lowest place that only cache occupies, in the fastest pool that its
 * kind may still fill. Where pinned blocks lie then hardly depends on what is cached. */
#include "bins.h"
#include "place.h"
#include "tier.h"

/* The search among strays gives up after this many blocks, and one more for each 32 bytes. */
#define STRAY_STEPS 64U

/* The lowest run of free and cache blocks from `start` that holds the request below `limit`,
 * or 0. Unless thorough, it looks only where strays may be, and not for long. */
static zone_word lowest_run(const zone_search *search, const zone_pool *pool, zone_word start,
                            zone_word limit)
{
    const zone_word span = search->span;
    zone_word steps = STRAY_STEPS + (span >> 5);
    for (zone_word block = start; start + span <= limit && start + span > start;) {
        if (block - start >= span) {
            return start;
        }
        if (!is_pinned(block)) {
            block += span_of(block);
        } else if (search->round == ROUND_THOROUGH) {
            start = block += span_of(block);
        } else if (block < pool->frontier && steps-- == 0) {
            start = block = pool->frontier;
        } else {
            start = block = scan_next(pool, block);
        }
    }
    return 0;
}

/* Where the cache in the way can best go: a slower pool may have more room than the spare. */
static zone_place widest_place(const zone_pool *pool, zone_place best)
{
    for (zone_pool *to = slower_pool(pool); to != NULL && best.gap != 0; to = slower_pool(to)) {
        const zone_word gap = bins_widest(&to->cache_bins);
        if (gap != 0 && free_span(gap) > free_span(best.gap) && !is_exclusive(to)) {
            best = (zone_place){to, gap};
        }
    }
    return best;
}

/* Finds the lowest place for a pinned block in one pool, and clears it. */
static zone_word clear_lowest(zone_search *search, zone_pool *pool, zone_word limit)
{
    zone_job *const job = &search->job;
    const zone_word span = search->span;
    const zone_place spare = zonekit_find_spare(search);
    const zone_word first =
        search->round == ROUND_THOROUGH ? pool->start : zonekit_scan_start(pool);
    const zone_word start = lowest_run(search, pool, first, limit);
    const zone_word hole = zonekit_find_free(&pool->pinned_bins, span, ALL_PROBES);
    if (hole != 0 && hole + span <= limit && (start == 0 || hole < start)) {
        return hole;
    }
    if (start == 0) {
        return 0;
    }
    const zone_place refuge = widest_place(pool, spare);
    job->may_purge = false;
    if ((spare.gap != 0 || !job->heap->is_tight) &&
        zonekit_gather(job, pool, start, span, &refuge)) {
        return start;
    }
    /* Until it must purge anyway, a heap prefers any spare to the right place. After that, a
     * pinned block stranded among the cache or in the wrong tier costs more than a purge. */
    if (spare.gap != 0 && !job->heap->is_tight) {
        return spare.pool == pool && search->round != ROUND_USUAL ? spare.gap : 0;
    }
    job->may_purge = true;
    return zonekit_vacate(job, pool, start, span) ? start : 0;
}

bool zonekit_place_lowest(zone_search *search)
{
    zone_heap *const heap = search->job.heap;
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        zone_word limit = zonekit_limit_in(search, pool);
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
