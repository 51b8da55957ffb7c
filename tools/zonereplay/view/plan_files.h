/* The files that make a firmware follow a plan. docs/planning.md says how to use them. */
#ifndef ZONEKIT_VIEW_PLAN_FILES_H
#define ZONEKIT_VIEW_PLAN_FILES_H

#include "zonereplay/analysis/plan.h"

typedef enum plan_file { PLAN_HEADER, PLAN_FRAGMENT, PLAN_HINTS, PLAN_IDF_FRAGMENT, PLAN_FILES } plan_file;

static inline plan_file plan_file_count(const board *target)
{
    return target->sdk.value == SDK_ESP_IDF ? PLAN_FILES : PLAN_IDF_FRAGMENT;
}

/* Such as "zonekit_plan.h". */
const char *plan_file_name(plan_file file);

/* Fails unless those files can name each pool. */
bool plan_can_name_pools(const board *target, failure *why);

/* `origin` says what the plan was made from. Its planned layout must fit. */
void plan_write(FILE *out, plan_file file, const ram_plan *found, const char *origin);

#endif
