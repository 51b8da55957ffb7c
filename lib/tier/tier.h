/* The tier layer: which pool a block belongs in.
 *
 * 1. A block goes to the fastest pool that has room, but a pinned one only up to its share.
 * 2. Cache that is used again in a slow pool waits in a short queue, and upkeep promotes it over
 *    idle cache, which sinks. */
#ifndef ZONEKIT_LIB_TIER_H
#define ZONEKIT_LIB_TIER_H

#include "../cache/cache.h"

/* place.c: claims a place for the search's request in its round, or returns NULL. */
zone_block *zonekit_place(zone_job *job);

/* Sets the budgets of a job that may copy `bytes`. */
void zonekit_fund(zone_job *job, zone_word bytes);

/* Sets the budgets for an allocation whose search has started. */
static inline void fund_allocation(zone_job *job)
{
    zonekit_fund(job, 32768U + 4 * lesser((zone_word)job->search.request->size, WORD_MAX / 8));
}

/* share.c: how much of the fastest tier may be filled, out of ZONE_WHOLE_SHARE. */
unsigned zonekit_share(const zone_heap *heap, const zone_request *request);

/* upkeep.c */

/* Notes the use of an owned block whose tag has been changed from `old_tag`. */
void zonekit_note_retag(zone_heap *heap, zone_pool *pool, zone_block *block, int old_tag);
/* Promotes and sweeps, with a job that is funded. It uses the job's search. */
void zonekit_tend(zone_job *job);
zone_word zonekit_upkeep(zone_heap *heap, zone_word budget);

#endif
