/* What the heap looked like when an allocation failed. */
#ifndef ZONEKIT_ANALYSIS_POSTMORTEM_H
#define ZONEKIT_ANALYSIS_POSTMORTEM_H

#include "zonereplay/analysis/holders.h"
#include "zonereplay/sim/sim.h"

enum { HOLDERS_KEPT = 6 };

/* The first few of a holder_list, with their names. */
typedef struct named_holders {
    holder items[HOLDERS_KEPT];
    const char *sites[HOLDERS_KEPT], *names[HOLDERS_KEPT];
    size_t count;
} named_holders;

typedef struct postmortem {
    uint64_t unpinned_bytes;   /* free or purgeable, over all pools */
    uint64_t largest_possible; /* request that a gap between pinned blocks would hold */
    uint64_t
        shortfall; /* what the request lacks: of all memory if that is full, else of that gap */

    /* Of the stretches large enough for the request, the one with the fewest pinned blocks in it.
     */
    size_t gap_pool;
    uint64_t gap_offset;
    uint64_t gap_bytes;
    size_t splitter_count;
    named_holders splitters; /* the first of them */

    named_holders sites; /* largest first */
    named_holders lumps; /* pinned blocks that have a name, largest first */
} postmortem;

/* Fills a zeroed `report`, in on_end of a run that has failed. */
void postmortem_examine(postmortem *report, simulation *sim);

/* An observer that does so if the run fails. */
sim_observer postmortem_observer(postmortem *report);

#endif
