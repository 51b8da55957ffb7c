/* The page's tables, each as {columns: [{label, digits}], rows: [[cell]]}. */
#ifndef ZONEKIT_VIEW_PAGE_TABLES_H
#define ZONEKIT_VIEW_PAGE_TABLES_H

#include <jansson.h>

#include "zonereplay/view/samples.h"

/* The headline figures, with a row for each run. */
json_t *summary_table(const run_samples *runs, size_t count);

/* Call sites, or else cached objects, those that caused the most stall first. */
json_t *object_table(const results *run, bool of_sites);

#endif
