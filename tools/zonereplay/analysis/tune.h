/* Learns hints from traces. */
#ifndef ZONEKIT_ANALYSIS_TUNE_H
#define ZONEKIT_ANALYSIS_TUNE_H

#include "common/hints/hints.h"
#include "zonereplay/analysis/profile.h"

typedef struct tuning {
    hint_table table;   /* empty if no hints beat the default policy */
    noted_hint *noted;  /* the same hints, each with what it matched */
    const char *misfit; /* a trace that does not fit even with the hints, or NULL */
    bool fitted_before;
    double stall_before, stall_after; /* seconds, summed over the traces */
    results *runs;                    /* of each scope with the hints; NULL if there are no hints */
    size_t run_count;
} tuning;

/* Tries several tables on `base`, whose own hints are ignored, and keeps the
 * best. It is never worse on these scopes than no hints. `unhinted` is NULL, or has each scope's
 * replay by zone without hints. */
bool tune(const sim_scope *scopes, size_t scope_count, const sim_config *base,
          const results *unhinted, tuning *out, failure *why);

/* The same, with a profile of the scopes' traces that may serve several sizes of the pools. */
bool tune_from(const profile *seen, const sim_scope *scopes, size_t scope_count,
               const sim_config *base, const results *unhinted, tuning *out, failure *why);

void tuning_free(tuning *result);

#endif
