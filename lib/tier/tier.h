/* The tier layer: which pool a block belongs in.
 *
 * 1. A new block goes to the fastest pool that has room, but a pinned one only up to its share.
 * 2. Cache that is used again in a slow pool waits in a short queue, and upkeep promotes it over
 *    idle cache, which sinks. */
#ifndef ZONEKIT_LIB_TIER_H
#define ZONEKIT_LIB_TIER_H

#include "../cache/cache.h"

/* A static block with an owner is taken for cache that is being filled, as long as nearly all such
 * blocks are: each adds a step to the heap's count, and each release takes a little more off. */
#define UNFILLED_STEP ((zone_word)16)
#define MOST_UNFILLED (32 * UNFILLED_STEP)

/* choose.c: claims a place for the search's request in its round, or returns NULL. */
zone_block *zonekit_place(zone_job *job);

/* share.c: how much of the fastest tier may be filled, out of ZONE_WHOLE_SHARE. */
unsigned zonekit_share(const zone_heap *heap, const zone_request *request);

/* use.c: retags an owned block, and notes its use. */
void zonekit_retag(zone_heap *heap, zone_pool *pool, zone_block *block, int tag);

/* upkeep.c */

zone_word zonekit_upkeep(zone_heap *heap, zone_word budget);

/* Ends an allocation. Eager promotion cannot wait for an upkeep that never comes. */
void zonekit_make_up_for_upkeep(zone_job *job);

#endif
