/* The files that make a firmware follow a plan. docs/planning.md says how to use them. */
#ifndef ZONEKIT_VIEW_PLAN_FILES_H
#define ZONEKIT_VIEW_PLAN_FILES_H

#include "zonereplay/analysis/plan.h"

typedef enum plan_file { PLAN_HEADER, PLAN_FRAGMENT, PLAN_HINTS, PLAN_FILES } plan_file;

/* Such as "zonekit_plan.h". */
const char *plan_file_name(plan_file file);

/* Fails if two pools would have one name in those files. */
bool plan_can_name_pools(const board *target, failure *why);

/* `origin` says what the plan was made from. Its planned layout must fit. */
void plan_write(FILE *out, plan_file file, const ram_plan *found, const char *origin);

#endif
