/* One row for each frame, written as the replay runs. */
#ifndef ZONEKIT_VIEW_FRAME_CSV_H
#define ZONEKIT_VIEW_FRAME_CSV_H

#include <stdio.h>

#include "zonereplay/sim/sim.h"

void frame_csv_begin(FILE *target, size_t pool_count);

/* `state` says what kind of frame it is: "play", "other", "failed" or "unfinished". */
void frame_csv_add(FILE *target, simulation *sim, const frame_record *frame, const char *state);

#endif
