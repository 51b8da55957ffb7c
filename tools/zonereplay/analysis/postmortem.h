/* What the heap looked like when an allocation failed. */
#ifndef ZONEKIT_ANALYSIS_POSTMORTEM_H
#define ZONEKIT_ANALYSIS_POSTMORTEM_H

#include "zonereplay/sim/sim.h"

enum { HOLDERS_KEPT = 6 };

/* Pinned blocks: one, or all those of a call site. */
typedef struct holder {
    char *site;
    char *name;
    uint64_t bytes; /* payload */
    uint64_t blocks;
    uint32_t offset; /* of a single block */
} holder;

typedef struct holder_list {
    holder items[HOLDERS_KEPT];
    size_t count;
} holder_list;

typedef struct postmortem {
    uint64_t unpinned_bytes;   /* free or purgeable, over all pools */
    uint64_t largest_possible; /* request that a gap between pinned blocks would hold */
    uint64_t shortfall;        /* bytes that memory lacks if it is full, else that this gap lacks */

    /* The stretch that would hold the request but for the fewest pinned blocks, if there is one. */
    size_t gap_pool;
    uint64_t gap_offset;
    uint64_t gap_bytes;
    size_t splitter_count;
    holder_list splitters; /* the first of them */

    holder_list sites; /* largest first */
    holder_list lumps; /* pinned blocks that have a name, largest first */
} postmortem;

/* An observer that fills a zeroed `report` if the run fails. */
sim_observer postmortem_observer(postmortem *report);
void postmortem_free(postmortem *report);

#endif
