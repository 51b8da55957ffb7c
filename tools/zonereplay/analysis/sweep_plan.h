/* Which budgets a sweep tries. */
#ifndef ZONEKIT_ANALYSIS_SWEEP_PLAN_H
#define ZONEKIT_ANALYSIS_SWEEP_PLAN_H

#include "zonereplay/sim/sim.h"

enum { SWEEP_POINTS_MAX = 250 };

/* Zero stands for a figure that was not given. */
typedef struct sweep_range {
    const char *pool; /* its name, or its position from 1 */
    bool split;       /* the last pool gives up what the varied one gains */
    uint64_t from, to, step, points;
} sweep_range;

typedef struct sweep_plan {
    size_t pool;
    bool split;
    uint64_t sizes[SWEEP_POINTS_MAX]; /* ascending */
    size_t count;
    size_t base; /* of the size that the pool was given; `count` if there is none */
} sweep_plan;

/* A plan that has been replayed. */
typedef struct sweep {
    sweep_plan plan;
    results *runs; /* for each allocator, each point */
    size_t count;
} sweep;

/* Gives `config` a pool if it has none. */
bool sweep_plan_make(sweep_plan *plan, const sweep_range *range, const sim_scope *scope,
                     sim_config *config, failure *why);

/* Sets the pools of `target`, the plan's board, to those of a point. */
void sweep_plan_apply(const sweep_plan *plan, size_t point, board *target);

#endif
