/* Adds up the bytes outside the zone, from the events that speak of them. */
#ifndef ZONEKIT_COLLECT_OUTSIDE_TALLY_H
#define ZONEKIT_COLLECT_OUTSIDE_TALLY_H

#include "common/results/outside.h"
#include "common/support/memory.h"
#include "trace/event.h"

typedef struct tallied_block {
    bool is_outside;
    region part;
    uint32_t size;
} tallied_block;

/* Set the first two, and leave the rest zero. */
typedef struct outside_tally {
    outside_use *use;
    uint32_t homes[REGIONS];
    ARRAY_OF(tallied_block) blocks; /* by id */
} outside_tally;

/* Ignores events of other things. */
void outside_tally_add(outside_tally *tally, const trace_event *event);
void outside_tally_free(outside_tally *tally);

#endif
