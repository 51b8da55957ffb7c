/* One allocation's search for a place. */
#ifndef ZONEKIT_LIB_PLACE_H
#define ZONEKIT_LIB_PLACE_H

#include "heap.h"

typedef enum zone_round {
    ROUND_PREFERRED, /* only the pool that the request prefers */
    ROUND_USUAL,     /* the fastest pool only up to the share of the request's kind */
    ROUND_ANYWHERE,
    ROUND_THOROUGH /* every block is looked at, and the quarantine is given up */
} zone_round;

typedef struct zone_search {
    zone_job job;
    const zone_request *request;
    zone_word span; /* with room to align */
    zone_round round;
    zone_place found;
    bool missed; /* the fastest pool had no free block for this cache */
} zone_search;

static inline bool wants_cache(const zone_search *search)
{
    return search->request->tag >= ZONE_TAG_PURGE_LEVEL;
}

/* Where the block must end in this pool and round; 0 if the pool is closed to it. */
zone_word zonekit_limit_in(const zone_search *search, const zone_pool *pool);

/* A spare: a free block that would hold the request, in the fastest pool that has one. */
zone_place zonekit_find_spare(const zone_search *search);

/* Each sets `found` to a free block that holds the request, if it can. */
bool zonekit_place_lowest(zone_search *search);
bool zonekit_place_cache(zone_search *search);

#endif
