/* Advice that changes the program or its link. */
#ifndef ZONEKIT_ANALYSIS_PROGRAM_ADVICE_H
#define ZONEKIT_ANALYSIS_PROGRAM_ADVICE_H

#include "zonereplay/analysis/adviser.h"
#include "zonereplay/analysis/cuts.h"

/* Taking a large or a slow call site's blocks out of the zone. */
void propose_sites(const adviser *self);

void propose_cuts(const adviser *self, const cut_list *cuts);

/* A plan, where the sizes of the RAMs are known. With `cuts`, one that also makes all that the
 * board allows. Call it when every other proposal has been replayed. */
bool propose_plan(const adviser *self, const cut_list *cuts, failure *why);

#endif
