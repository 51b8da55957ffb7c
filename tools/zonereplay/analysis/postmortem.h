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
    uint64_t unpinned_bytes;   /* free or purgeable, in the pools that the request may use */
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

/* The most payload that is known to be pinned at once. A failure before the counted frames may need
 * more than `floor`, their unbounded replay, has. */
static inline uint64_t least_need(const results *run, const results *floor)
{
    const failure_result *failed = &run->failure;
    return MAX(floor->peak_pinned_bytes,
               failed->is_uncounted ? failed->pinned_bytes + failed->size - failed->grown_from : 0);
}

static inline uint64_t least_need_frame(const results *run, const results *floor)
{
    return least_need(run, floor) == floor->peak_pinned_bytes ? floor->peak_frame
                                                              : run->failure.frame;
}

/* Fills a zeroed `report`, in on_end of a run that has failed. */
void postmortem_examine(postmortem *report, simulation *sim);

/* An observer that does so if the run fails. */
sim_observer postmortem_observer(postmortem *report);

#endif
