/* The smallest single pool for each of several variants of a program, in few replays.
 *
 * It narrows a range in the steps of fit_search(), and then tries the next few. That search tries
 * many more sizes, and so can find a failure above this one's answer.
 *
 * Sizes at which the game rereads without pause are only sketched. The answer and the failure just
 * below it are always replayed in full. */
#ifndef ZONEKIT_ANALYSIS_SMALLEST_POOLS_H
#define ZONEKIT_ANALYSIS_SMALLEST_POOLS_H

#include "zonereplay/sim/sim.h"

typedef struct pool_search {
    const sim_variant *variant;
    uint64_t floor;   /* its peak of pinned payload */
    uint64_t *answer; /* gets 0 if no size that is tried fits */
} pool_search;

/* With the allocator zone, and the policy and upkeep of `base`. `survey` is an unbounded replay. */
bool find_smallest_pools(const sim_scope *scope, const sim_config *base, const results *survey,
                         const pool_search *searches, size_t count, failure *why);

#endif
