/* Finds the size of the last pool from which every larger size that is tried fits.
 *
 * Fitting is not monotonic, so bisection would lie. The search tries every step from the answer
 * to well above the highest failure, a few sizes far beyond and, where failures may hide between
 * the steps, odd sizes just above the answer. */
#ifndef ZONEKIT_ANALYSIS_FIT_SEARCH_H
#define ZONEKIT_ANALYSIS_FIT_SEARCH_H

#include "zonereplay/sim/sim.h"

typedef struct fit_query {
    const sim_scope *scope;
    const sim_config *config; /* the size of its last pool is ignored */
    const results *floor;     /* from replay_unbounded() */
    uint64_t step;            /* 0 to choose one */
    uint64_t up_to;           /* every step is tried at least as far as this */
    uint64_t above;           /* if not 0, no size up to this is of interest */
    bool per_level;
} fit_query;

#define FIT_NEVER UINT64_MAX

typedef struct fit_answer {
    uint64_t min_bytes; /* FIT_NEVER if even 64 times the floor or the largest request fails */
    uint64_t *level_min_bytes; /* if per_level: one for each of the floor's levels; free it */
    uint64_t step;
    uint64_t every_step_to;
    uint64_t largest_tried;
    size_t odd_sizes; /* between the steps */
    size_t replays;
} fit_answer;

/* A search's inputs and answer, for the reports. */
typedef struct fit_outcome {
    board target;  /* its last pool has size 0 */
    results floor; /* its board gets the size that is found */
    run_description run;
    fit_answer answer;
    int status; /* to exit with */
} fit_outcome;

/* A replay with all the memory that it could want. Its peaks are the floors. */
bool replay_unbounded(const sim_scope *scope, const sim_config *config, results *floor,
                      failure *why);

bool fit_search(const fit_query *query, fit_answer *answer, failure *why);

/* The step that a search takes by default, about sizes of this many bytes. */
uint64_t fit_step_for(uint64_t bytes);

/* The largest power of two that is at most `value`, and at least `least`, itself one. */
uint64_t power_of_two_below(uint64_t value, uint64_t least);

#endif
