/* What `zonereplay explain` finds, and its two renderings. */
#ifndef ZONEKIT_ANALYSIS_EXPLANATION_H
#define ZONEKIT_ANALYSIS_EXPLANATION_H

#include <jansson.h>

#include "zonereplay/analysis/advice.h"
#include "zonereplay/analysis/culprits.h"
#include "zonereplay/analysis/postmortem.h"

typedef struct explanation {
    request asked;
    results run;
    results floor;
    postmortem heap; /* if it does not fit */
    culprits cost;   /* if it does */
    advice_list advice;
} explanation;

/* Whether the pools are smaller than the peak of pinned payload. */
static inline bool is_below_floor(const explanation *found)
{
    return pool_bytes(&found->run.board) < found->floor.peak_pinned_bytes;
}

void explanation_print(const explanation *found);
json_t *explanation_json(const explanation *found);

#endif
