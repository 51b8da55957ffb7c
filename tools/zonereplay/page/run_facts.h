/* What the page says of one run as a whole, and the names that its frames refer to. */
#ifndef ZONEKIT_PAGE_RUN_FACTS_H
#define ZONEKIT_PAGE_RUN_FACTS_H

#include "zonereplay/page/run_log.h"

/* `floor` is the unbounded replay. */
json_t *run_facts_json(const results *run, const run_log *log, const results *floor);

#endif
