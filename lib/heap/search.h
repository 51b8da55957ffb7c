/* One request's search for a free block, and the block that it then claims. */
#ifndef ZONEKIT_LIB_SEARCH_H
#define ZONEKIT_LIB_SEARCH_H

#include "checks.h"

/* A search is tried in these rounds, the first two only if it prefers a pool. */
typedef enum zone_round {
    ROUND_PREFERRED,
    ROUND_PREFERRED_LAST,
    ROUND_USUAL,
    ROUND_LAST /* nothing is spared, and no bound is kept */
} zone_round;

typedef struct zone_search {
    zone_heap *heap;
    const zone_request *request;
    zone_word span; /* with room to align */
    zone_word round;
    zone_word slowest_tier;
    zone_word ceiling;     /* the block must end at or below this address, */
    zone_word avoid_start; /* and lie outside this range, when it takes the top of a free block */
    zone_word avoid_end;
    zone_pool *pool; /* what was found */
    zone_block *gap;
} zone_search;

#define ALL_PROBES (~0U)

static inline bool is_last_resort(const zone_search *search)
{
    return search->round % 2 != 0;
}

static inline bool may_use_reserve(const zone_request *request)
{
    return request->caps != 0 || request->placement == ZONE_PLACE_REQUIRE;
}

/* The lowest block with this alignment that leaves nothing or a whole block below it. */
static inline zone_block *aligned_in_gap(zone_block *gap, zone_word alignment)
{
    const zone_word lead = (0U - address_of(payload_of(gap))) & (alignment - 1);
    return block_at(gap, lead == 0 || lead >= MIN_SPAN ? lead : lead + alignment);
}

/* HEAD_DEMAND, HEAD_BOUND or 0. */
zone_word zonekit_demand_flag(const zone_request *request);

/* The span of the request's block. Its size must be below MAX_POOL_BYTES. */
zone_word zonekit_span_for(const zone_heap *heap, const zone_request *request);

/* Checks a request and starts a search for it. */
zone_status zonekit_start_search(zone_search *search, zone_heap *heap, const zone_request *request);

/* Where the block must end in this pool; 0 if the pool is closed to it. */
zone_word zonekit_limit_in(const zone_search *search, const zone_pool *pool);

/* Where the block starts if it takes the top of the free block that was found; NULL if it cannot.
 */
zone_block *zonekit_top_of_gap(const zone_search *search);

/* Tries at most `probes` free blocks in each bin of a pool, or of every pool. */
bool zonekit_find_in_pool(zone_search *search, zone_pool *pool, unsigned probes);
bool zonekit_find_free(zone_search *search, unsigned probes);

/* False only if no free block holds the request, even when held blocks are released. */
bool zonekit_find_spare(zone_search *search);

/* Why a search has failed. */
zone_status zonekit_explain_failure(const zone_search *search);

/* claim.c */

/* Turns the bottom or the top of the free block that was found into the block that was asked for.
 * Leaves the owner to the caller. */
zone_block *zonekit_claim(const zone_search *search, bool at_top);

/* Writes the records of a block for a request. `head` has the fields that it does not decide. */
void zonekit_furnish(zone_heap *heap, zone_block *block, zone_word span, zone_word head,
                     const zone_request *request);

/* The request that a block answers. */
zone_request zonekit_request_of(const zone_pool *pool, const zone_block *block);

/* may_use_reserve() of that request. */
bool zonekit_may_keep_reserve(const zone_block *block);

#endif
