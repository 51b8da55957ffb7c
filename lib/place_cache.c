/* A cache block takes the place of idle cache in the fastest pool that has some. It purges
 * nothing while any pool has a spare. */
#include "bins.h"
#include "place.h"

/* Makes room in the fastest pool before `end` whose cache has a run of at least this age. */
static bool displace_cache(zone_search *search, const zone_pool *end, unsigned min_age)
{
    for (zone_pool *pool = first_pool(search->job.heap); pool != end; pool = slower_pool(pool)) {
        const zone_word gap = zonekit_limit_in(search, pool)
                                  ? zonekit_find_room(&search->job, pool, search->span, min_age)
                                  : 0;
        if (gap != 0) {
            search->found = (zone_place){pool, gap};
            return true;
        }
    }
    return false;
}

bool zonekit_place_cache(zone_search *search)
{
    zone_heap *const heap = search->job.heap;
    heap->has_cache = true;
    if (search->span > heap->largest_cache) {
        heap->largest_cache = search->span;
    }
    const zone_place spare = search->found = zonekit_find_spare(search);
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
    search->missed = true;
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
