/* Changes that would help a run. Every one is replayed, and only those that do help are kept. */
#ifndef ZONEKIT_ANALYSIS_ADVICE_H
#define ZONEKIT_ANALYSIS_ADVICE_H

#include "zonereplay/analysis/adviser.h"
#include "zonereplay/analysis/cuts.h"

/* The first tries what needs no cuts. The second tries the rest, and keeps the best. */
bool begin_advice(const adviser *self, failure *why);
bool finish_advice(const adviser *self, const cut_list *cuts, failure *why);
void advice_free(advice_list *list);

#endif
