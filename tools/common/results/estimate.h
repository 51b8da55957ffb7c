/* How long a frame of play takes, from the board's calibrated figures and the run's stall. */
#ifndef ZONEKIT_RESULTS_ESTIMATE_H
#define ZONEKIT_RESULTS_ESTIMATE_H

#include "common/results/results.h"

/* Mean seconds a frame. The parts are taken to follow one another, the display's too. */
typedef struct frame_estimate {
    double cpu;
    double display;
    stall_range stall;
    double low, high; /* the sums */
} frame_estimate;

/* False if the board has no cycles per frame, or the run has no access counts, no frames or a
 * failure. */
bool estimate_frame(const results *run, frame_estimate *estimate);

#endif
