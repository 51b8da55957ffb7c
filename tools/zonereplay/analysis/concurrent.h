/* Two parts of an analysis at once, so that no core idles while one waits for a single replay. */
#ifndef ZONEKIT_ANALYSIS_CONCURRENT_H
#define ZONEKIT_ANALYSIS_CONCURRENT_H

#include "common/support/error.h"

typedef bool analysis_part(void *context, failure *why);

/* If both fail, the cause is the first's. */
bool run_concurrently(analysis_part *first, analysis_part *second, void *context, failure *why);

#endif
