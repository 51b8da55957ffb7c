/* What a plan has to divide: the room in each RAM, and what a linker can move between them. */
#ifndef ZONEKIT_ANALYSIS_STOCK_H
#define ZONEKIT_ANALYSIS_STOCK_H

#include "zonereplay/sim/sim.h"

/* The static objects of one name, or the C heap. */
typedef struct movable {
    const char *name;
    const char *file;
    uint64_t size;
    region part;
    size_t home;      /* where a plain link puts it */
    size_t rest;      /* where it goes unless it is chosen for faster RAM */
    size_t slowest;   /* the last pool whose RAM it may have */
    bool is_fixed;    /* it stays in `rest` */
    bool is_hot;      /* its accesses cannot be counted, so it comes before any other */
    bool shares_name; /* it is several objects */
    uint64_t span;    /* with the padding that a linker may add */
    double density;   /* seconds that each byte loses in slow RAM or flash */
} movable;

typedef struct stock {
    ARRAY_OF(movable) movables;       /* in the order of a plain link */
    int64_t room[BOARD_POOLS_MAX];    /* for those and the pool; negative if the rest is too much */
    bool malloc_in_zone;              /* so there is no C heap */
    uint64_t heap_bytes, stack_bytes; /* to keep, with a margin */
} stock;

/* Whether static objects and the C heap may lie in the pool's RAM. */
static inline bool takes_objects(const board_pool *pool)
{
    return !pool->exclusive && (pool->caps & ZONE_CAP_BYTE_WRITE) != 0;
}

/* The last pool that does, or the first. */
size_t last_ram(const board *target);

/* Every pool of `base` must have its RAM's size. `found` starts zeroed; free its movables. */
bool take_stock(stock *found, const sim_scope *scopes, size_t scope_count, const sim_config *base,
                failure *why);

/* `base` with each movable in its memory. Free its suppositions. */
sim_config config_with(const stock *found, const uint8_t *memories, const sim_config *base);

#endif
