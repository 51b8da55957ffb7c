/* Makes arbitrary calls on the fixture's heap, and holds the results against the contract in
 * zone.h. It knows which blocks should exist and what they hold, but not where they should go. */
#ifndef ZONEKIT_TESTS_MODEL_H
#define ZONEKIT_TESTS_MODEL_H

#include "fixture.h"

typedef struct model_totals {
    size_t allocations;
    size_t failures;
    size_t purges;
    size_t moves;
} model_totals;

typedef struct model_settings {
    bool without_cache; /* only what ZONE_NO_CACHE supports: no cache tags, hints or policy */
    bool steered;       /* hints even so, on pools that allow the quick paths */
    bool locked;        /* the heap has lock callbacks; no decision depends on it */
} model_settings;

/* Read by model_start(). */
extern model_settings model_options;

/* Builds a heap of `pool_count` odd-sized pools, some of which may be added later. `choose`
 * returns a number below `limit`, and makes every decision from here on. */
void model_start(size_t pool_count, uint32_t (*choose)(uint32_t limit));

/* model_start() with pseudo-random decisions. */
zone_heap *model_start_seeded(size_t pool_count, uint32_t seed);

/* Makes one call. A thorough step also checks every block and record, and the promises that
 * depend on what room there was, in linear time. */
void model_step(bool thorough);

/* Frees every block, checks that the heap is as good as new, and adds to the totals. */
void model_finish(model_totals *totals);

#endif
