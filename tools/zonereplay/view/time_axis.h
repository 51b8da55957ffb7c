/* Frames along the bottom of a gnuplot panel, with the levels and the failure marked. */
#ifndef ZONEKIT_VIEW_TIME_AXIS_H
#define ZONEKIT_VIEW_TIME_AXIS_H

#include "zonereplay/view/gnuplot.h"
#include "zonereplay/view/samples.h"

/* Places the next `plot` command in `area`, with x from the run's origin over `frames` frames. */
void time_axis_panel(const gnuplot *plot, box area, const run_samples *sampled, uint64_t frames);

/* Numbers the frames below that panel. */
void time_axis_numbers(const gnuplot *plot, box area, const run_samples *sampled, uint64_t frames);

/* Names the levels, and the failure, in a row at height `y`. */
void time_axis_names(const gnuplot *plot, box area, int y, const run_samples *sampled,
                     uint64_t frames);

#endif
