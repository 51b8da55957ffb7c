/* The page's tables of call sites, lumps and symbols. The run needs results.objects. */
#ifndef ZONEKIT_PAGE_OBJECT_TABLES_H
#define ZONEKIT_PAGE_OBJECT_TABLES_H

#include <jansson.h>

#include "common/results/results.h"

/* For each row of results.objects, its label, and its row's name in each of the tables. */
json_t *object_names(const results *run);

json_t *object_tables(const results *run);

/* "Line fills" or "Slow accesses". */
const char *slow_count_title(const results *run);

#endif
