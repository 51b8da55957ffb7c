/* What a program could do without, found from its trace alone, and what each cut saves. */
#ifndef ZONEKIT_ANALYSIS_CUTS_H
#define ZONEKIT_ANALYSIS_CUTS_H

#include "common/support/printable.h"
#include "zonereplay/sim/sim.h"

typedef enum cut_kind {
    CUT_BRIEF,
    CUT_MAPPED,
    CUT_CONSTANT,
    CUT_TAIL,
    CUT_UNREAD,
    CUT_ALL,
    CUT_KINDS
} cut_kind;

typedef struct cut {
    cut_kind kind;
    printable_text action;
    sim_variant variant; /* the run's, and then what the cut supposes */
    bool needs_flash;
    uint64_t floor_bytes;  /* the peak of pinned payload with it */
    uint64_t pool_bytes;   /* the smallest single pool with it; 0 if it was not searched for */
    uint64_t zone_saving;  /* of that pool; of the floor, if it was not searched for */
    uint64_t other_saving; /* of RAM outside the zone */
} cut;

static inline bool cut_is_allowed(const cut *it, const board *target)
{
    return !it->needs_flash || board_allows_flash(target);
}

typedef struct cut_list {
    ARRAY_OF(cut) entries; /* greatest saving first, and last any CUT_ALL */
    uint64_t pool_bytes;   /* the smallest single pool without any; 0 if it was not searched for */
} cut_list;

/* `survey` is the unbounded replay of all of `scope`, with accesses and results.objects. */
bool find_cuts(cut_list *list, const sim_scope *scope, const sim_config *config,
               const results *survey, failure *why);
void cuts_free(cut_list *list);

#endif
