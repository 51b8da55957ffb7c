/* Levels, frames, stalls and the pools' use in Chrome's Trace Event Format, which Perfetto opens,
 * written as the replay runs. */
#ifndef ZONEKIT_VIEW_CHROME_TRACE_H
#define ZONEKIT_VIEW_CHROME_TRACE_H

#include <stdio.h>

#include "zonereplay/sim/sim.h"

/* Start with {.target = file}. */
typedef struct chrome_trace {
    FILE *target;
    bool has_events;
    int64_t now; /* this and the next are microseconds */
    int64_t level_start;
    const char *level;
    zone_stats shown[BOARD_POOLS_MAX];
} chrome_trace;

void chrome_trace_add(chrome_trace *trace, simulation *sim, const frame_record *frame);
void chrome_trace_end(chrome_trace *trace, const results *run);

#endif
