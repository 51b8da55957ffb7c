/* The totals of two allocators, side by side. */
#ifndef ZONEKIT_VIEW_COMPARISON_REPORT_H
#define ZONEKIT_VIEW_COMPARISON_REPORT_H

#include "common/report/prose.h"
#include "zonereplay/analysis/comparison.h"

/* Each has COMPARED_RUNS results. */
typedef struct comparison {
    const results *whole;
    const results *shared; /* over scope_of_both(); NULL if there is none */
} comparison;

void allocators_print(prose *out, const comparison *compared);

#endif
