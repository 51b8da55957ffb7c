/* A run beside that of the other allocator. */
#ifndef ZONEKIT_ANALYSIS_COMPARISON_H
#define ZONEKIT_ANALYSIS_COMPARISON_H

#include "zonereplay/sim/sim.h"

/* The run that was asked for, and that of the other allocator. */
enum { RUN_ASKED, RUN_OTHER, COMPARED_RUNS };

sim_config with_other_allocator(const sim_config *config);

/* The part of `scope` that both runs get through, as totals are comparable only over that. False
 * if it has no frame. */
bool scope_of_both(const sim_scope *scope, const results runs[COMPARED_RUNS], sim_scope *shared);

#endif
