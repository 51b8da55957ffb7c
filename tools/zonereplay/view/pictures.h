/* The outputs that are made once the replay has ended. Where there are several sampled runs, they
 * are of one trace and board, and the first is the one that the user asked for. */
#ifndef ZONEKIT_VIEW_PICTURES_H
#define ZONEKIT_VIEW_PICTURES_H

#include "zonereplay/analysis/sweep_plan.h"
#include "zonereplay/view/gnuplot.h"
#include "zonereplay/view/samples.h"

/* Each pool's use and fragmentation, and the stall, against time. */
bool draw_timeline(FILE *target, picture_format format, const run_samples *sampled, failure *why);

/* Address against time, with a row for each pool and a column for each run. */
bool draw_heap_map(FILE *target, picture_format format, const run_samples *runs, size_t count,
                   colouring colours, failure *why);

/* Stall and loads against the size of a pool, with a line for each allocator. */
bool draw_sweep(FILE *target, picture_format format, const sweep *swept, failure *why);

/* The pinned blocks by call site and name, in the format of Valgrind's Massif. */
void write_massif(FILE *target, const run_samples *sampled);

#endif
