/* The figures of a run as table cells, for sweep and compare. */
#ifndef ZONEKIT_VIEW_COLUMNS_H
#define ZONEKIT_VIEW_COLUMNS_H

#include "common/report/table.h"
#include "common/results/results.h"

#define RUN_COLUMN_LAYOUT "lrrrrrrr"
#define RUN_COLUMN_TITLES "fits|headroom|loads|loaded|slow|stall|change|p99 frame"

/* "change" is the stall against that of `baseline`, which may be NULL. */
void add_run_columns(table *grid, const results *run, const results *baseline);

/* "zone", "zone+hints" or "classic". */
const char *allocator_label(const results *run);

#endif
