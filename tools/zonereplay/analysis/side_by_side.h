/* Two parts of an analysis at once, so that no core idles while one waits for a single replay. */
#ifndef ZONEKIT_ANALYSIS_SIDE_BY_SIDE_H
#define ZONEKIT_ANALYSIS_SIDE_BY_SIDE_H

#include "common/support/error.h"

typedef bool analysis_part(void *context, failure *why);

/* If both fail, the cause is the first's. */
bool run_side_by_side(analysis_part *first, analysis_part *second, void *context, failure *why);

#endif
