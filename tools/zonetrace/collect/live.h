/* Plays a live run and adds up what the engine reports. Nothing here predicts. */
#ifndef ZONEKIT_COLLECT_LIVE_H
#define ZONEKIT_COLLECT_LIVE_H

#include "common/results/results.h"
#include "zonetrace/launch/engine.h"

enum { REFERENCE_BYTES = 16 << 20 };

typedef struct live_request {
    engine_options engine;
    const board *board;
    const char *allocator;
    const char *hints_path;
    bool compare; /* with a second engine, which plays on its own zone of REFERENCE_BYTES */
} live_request;

typedef struct live_outcome {
    results results;
    uint64_t state_hash;
    const char *skipped_maps;
    bool compared;
    bool differs;
    uint32_t first_differing_tic;
} live_outcome;

/* `outcome` starts zeroed. Its results are to be freed on failure too. */
bool live_play(const live_request *request, live_outcome *outcome, failure *why);

#endif
