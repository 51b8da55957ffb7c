/* The whole analysis of one run: why it fails or stalls, and what to change. */
#ifndef ZONEKIT_ANALYSIS_EXPLANATION_H
#define ZONEKIT_ANALYSIS_EXPLANATION_H

#include "zonereplay/analysis/advice.h"
#include "zonereplay/analysis/culprits.h"
#include "zonereplay/analysis/foresight.h"
#include "zonereplay/analysis/postmortem.h"

typedef struct explanation {
    const sim_scope *scope;
    const sim_config *config;
    results run;
    results floor;
    results foreseen; /* if foresight_applies() */
    postmortem heap;  /* if it does not fit */
    culprits cost;    /* if it does */
    cut_list cuts;
    advice_list advice;
} explanation;

/* Whether the pools are smaller than the peak of pinned payload. */
static inline bool is_below_floor(const explanation *found)
{
    return pool_bytes(&found->run.board) < least_need(&found->run, &found->floor);
}

/* `scope` and `config` must outlive it. Free it on failure too. */
bool explain(explanation *found, const sim_scope *scope, const sim_config *config, failure *why);
void explanation_free(explanation *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(explanation, explanation_free)

#endif
