/* The outputs that are made while the replay runs. */
#ifndef ZONEKIT_VIEW_STREAMS_H
#define ZONEKIT_VIEW_STREAMS_H

#include <stdio.h>

#include "zonereplay/sim/sim.h"
#include "zonereplay/view/palette.h"

/* The last three are for what follows the last whole frame. */
typedef enum frame_state {
    STATE_PLAY,
    STATE_OTHER,
    STATE_FAILED,
    STATE_UNFINISHED,
    STATE_IDLE /* nothing happened, so it is not shown */
} frame_state;

static inline frame_state state_of_frame(const frame_record *frame)
{
    return frame->playing ? STATE_PLAY : STATE_OTHER;
}

static inline frame_state state_of_tail(const frame_record *tail, bool failed)
{
    const bool has_work =
        tail->accesses > 0 || tail->purges > 0 || stall_total(&tail->stall.high) > 0;
    return failed ? STATE_FAILED : has_work ? STATE_UNFINISHED : STATE_IDLE;
}

/* A row for each frame. */
void frame_csv_begin(FILE *target, size_t pool_count);
void frame_csv_add(FILE *target, simulation *sim, const frame_record *frame, frame_state state);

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
