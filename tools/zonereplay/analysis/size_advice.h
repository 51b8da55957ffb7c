/* Advice about the sizes of pools and RAMs. */
#ifndef ZONEKIT_ANALYSIS_SIZE_ADVICE_H
#define ZONEKIT_ANALYSIS_SIZE_ADVICE_H

#include "zonereplay/analysis/adviser.h"

/* A little more in a pool, or another split; or less, if the firmware does not fit. */
void propose_sizes(const adviser *self);

/* For a run that does not fit: replays sizes until some do, if need be on a larger board. */
bool find_room(const adviser *self, failure *why);

#endif
