/* Plays a live run and adds up what the engine reports. Nothing here predicts. */
#ifndef ZONEKIT_COLLECT_LIVE_H
#define ZONEKIT_COLLECT_LIVE_H

#include "common/results/results.h"
#include "zonetrace/launch/session.h"

typedef struct live_request {
    session_options session;
    const board *board;
    const char *allocator;
    const char *hints_path;
    bool compare; /* with a second engine, which plays on its own roomy zone */
} live_request;

typedef struct live_outcome {
    results results;
    uint64_t state_hash;
    char *skipped_maps;
    bool compared;
    uint32_t reference_bytes;
    bool differs;
    uint32_t first_differing_tic;
} live_outcome;

/* `outcome` starts zeroed, and is to be freed on failure too. */
bool live_play(const live_request *request, live_outcome *outcome, failure *why);
void live_outcome_free(live_outcome *outcome);

#endif
