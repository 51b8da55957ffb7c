/* The outputs that are made while the replay runs. */
#ifndef ZONEKIT_VIEW_STREAMS_H
#define ZONEKIT_VIEW_STREAMS_H

#include <stdio.h>

#include "zonereplay/sim/sim.h"
#include "zonereplay/view/palette.h"

/* A row for each frame. `state` says what kind it is: "play", "other", "failed" or "unfinished". */
void frame_csv_begin(FILE *target, size_t pool_count);
void frame_csv_add(FILE *target, simulation *sim, const frame_record *frame, const char *state);

/* Levels, frames, stalls and the pools' use in Chrome's Trace Event Format, which Perfetto opens.
 * Start with {.target = file}. */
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

/* The heap at one moment, as rows of characters. `ansi` adds colour, which says the same. */
void print_terminal_map(FILE *target, simulation *sim, const frame_record *frame, colouring colours,
                        bool ansi);

#endif
