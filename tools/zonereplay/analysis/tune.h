/* Learns hints from traces. */
#ifndef ZONEKIT_ANALYSIS_TUNE_H
#define ZONEKIT_ANALYSIS_TUNE_H

#include "common/hints/hints.h"
#include "zonereplay/sim/sim.h"

typedef struct tuning {
    hint_table table;  /* empty if no hints beat the default policy */
    noted_hint *noted; /* the same hints, each with what it matched */
    bool fits;         /* every trace fits with the hints */
    bool fitted_before;
    double stall_before, stall_after; /* seconds, summed over the traces */
} tuning;

/* Tries several tables on `base`, whose own hints are ignored, and keeps the best. */
bool tune(const sim_scope *scopes, size_t scope_count, const sim_config *base, tuning *out,
          failure *why);

void tuning_free(tuning *result);

#endif
