/* Changes that would help a run. Every one is replayed, and only those that do help are kept. */
#ifndef ZONEKIT_ANALYSIS_ADVICE_H
#define ZONEKIT_ANALYSIS_ADVICE_H

#include "zonereplay/analysis/advice_list.h"
#include "zonereplay/analysis/cuts.h"

/* `run` is the replay of `config` and `floor` its unbounded one, both with results.objects. */
bool advise(advice_list *list, const sim_scope *scope, const sim_config *config, const results *run,
            const results *floor, const cut_list *cuts, failure *why);
void advice_free(advice_list *list);

#endif
