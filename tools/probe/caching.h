/* Passes a program's accesses to a board's memories through a meter's caches, as they happen. */
#ifndef ZONEKIT_PROBE_CACHING_H
#define ZONEKIT_PROBE_CACHING_H

#include "common/meter/meter.h"
#include "trace/event.h"

typedef struct live_meter {
    meter meter;
    activity counts;
    trace_counts accesses[BOARD_MEMORIES_MAX]; /* not yet in `counts` */
    trace_counts outside_accesses[BOARD_MEMORIES_MAX];
    actor who;
} live_meter;

/* There is one in a process. */
live_meter *caching_start(const memory_layout *layout, work_kind calls);

/* From now on, counts accesses to these bytes as the memory's. */
void caching_watch(size_t memory, const void *start, size_t size);

/* From now on, counts accesses to what lies outside the zone as those of the layout's homes. Call
 * it after every pool is watched, in place of outside_start(). */
void caching_watch_outside(void);

#endif
