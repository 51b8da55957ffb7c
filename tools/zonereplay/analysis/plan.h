/* Divides each RAM between static objects, the C heap and the zone, so that stall is least. */
#ifndef ZONEKIT_ANALYSIS_PLAN_H
#define ZONEKIT_ANALYSIS_PLAN_H

#include "zonereplay/analysis/stock.h"
#include "zonereplay/analysis/tune.h"
#include "zonereplay/sim/image_match.h"

typedef struct layout {
    uint8_t *memories; /* of each movable */
    sim_config config;
    results *runs;                   /* of each trace; NULL if some RAM is too small to try it */
    uint64_t lacks[BOARD_POOLS_MAX]; /* the bytes by which each RAM is too small */
    uint64_t frames;                 /* that play, over all traces */
    size_t failures;                 /* traces that do not fit */
    double stall;                    /* over all traces */
} layout;

typedef enum layout_kind {
    LAYOUT_ALL_SLOW,
    LAYOUT_STATICS_FIRST,
    LAYOUT_PLANNED,
    LAYOUT_KINDS
} layout_kind;

typedef struct ram_plan {
    size_t scope_count;
    sim_config base; /* every pool has its RAM's size */
    stock parts;
    layout layouts[LAYOUT_KINDS];
    tuning hints;
} ram_plan;

static inline bool layout_fits(const layout *it)
{
    return it->runs != NULL && it->failures == 0;
}

/* In a plan's files, the region for first values has this in place of a pool's identifier. */
#define LOAD_REGION "load"

/* Fails unless those files can name each pool. */
bool plan_can_name_pools(const board *target, failure *why);

/* A pool whose RAM has no size is taken to be all of it. The two plain layouts are replayed only
 * `with_plain`. `found` starts zeroed, and is to be freed on failure too. */
bool find_plan(ram_plan *found, const sim_scope *scopes, size_t scope_count, const sim_config *base,
               bool with_plain, failure *why);

void plan_free(ram_plan *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ram_plan, plan_free)

#endif
