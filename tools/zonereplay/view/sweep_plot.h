/* Stall and loads against a budget, or against the split between pools. */
#ifndef ZONEKIT_VIEW_SWEEP_PLOT_H
#define ZONEKIT_VIEW_SWEEP_PLOT_H

#include <stdint.h>
#include <stdio.h>

#include "zonereplay/view/gnuplot.h"

typedef struct view_sweep_point {
    uint64_t bytes; /* ascending within a series */
    bool fits;
    double stall_seconds;
    uint64_t load_bytes;
} view_sweep_point;

typedef struct view_sweep_series {
    const char *name;
    const view_sweep_point *points;
    size_t count;
} view_sweep_series;

typedef struct view_sweep {
    const char *title;
    const char *subtitle;
    const char *axis; /* what `bytes` is, such as "Size of the last pool" */
    const view_sweep_series *series;
    size_t series_count; /* the first four are drawn */
} view_sweep;

bool view_sweep_plot(FILE *target, picture_format format, const view_sweep *sweep, failure *why);

#endif
