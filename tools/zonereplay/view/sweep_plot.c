#include "zonereplay/view/sweep_plot.h"

#include <math.h>

#include "common/support/units.h"

enum { SERIES_MAX = 4, HEIGHT = 860, PANEL_HEIGHT = 270, ROW_HEIGHT = 18 };

typedef enum measure { MEASURE_STALL, MEASURE_LOADS } measure;

typedef struct extent {
    double low;
    double high;
} extent;

static double measured(const view_sweep_point *point, measure which)
{
    return which == MEASURE_STALL ? point->stall_seconds : (double)point->load_bytes / 1e6;
}

static void widen(extent *range, double value)
{
    *range = (extent){fmin(range->low, value), fmax(range->high, value)};
}

static void set_size_axis(const gnuplot *plot, const view_sweep *sweep)
{
    extent sizes = {INFINITY, 0};
    for (size_t s = 0; s < sweep->series_count; s++) {
        for (size_t i = 0; i < sweep->series[s].count; i++) {
            widen(&sizes, (double)sweep->series[s].points[i].bytes);
        }
    }
    sizes.low = fmin(sizes.low, sizes.high);
    const double margin = fmax((sizes.high - sizes.low) * 0.02, 1024);
    gnuplot_command(plot, "set xrange [%f:%f]", sizes.low - margin, sizes.high + margin);
    gnuplot_byte_tics(plot, "x", fmax(0, sizes.low - margin), sizes.high + margin, 14);
}

/* Logarithmic if the values span so much that a linear axis would flatten the good ones. */
static void set_value_axis(const gnuplot *plot, const view_sweep *sweep, measure which)
{
    extent values = {INFINITY, 0};
    for (size_t s = 0; s < sweep->series_count; s++) {
        for (size_t i = 0; i < sweep->series[s].count; i++) {
            if (sweep->series[s].points[i].fits) {
                widen(&values, measured(&sweep->series[s].points[i], which));
            }
        }
    }
    if (values.low > 0 && values.high > 10 * values.low) {
        gnuplot_command(plot, "set yrange [%g:%g]; set logscale y; set ytics ()", values.low / 1.4,
                        values.high * 1.4);
        for (double at = round_up_nicely(values.low / 1.4); at < values.high * 1.4;) {
            gnuplot_command(plot, "set ytics add ('%g' %g)", at, at);
            at = round_up_nicely(at * 1.5);
        }
    } else {
        gnuplot_command(plot, "unset logscale y; set yrange [0:%g]; set ytics autofreq",
                        values.high > 0 ? values.high * 1.1 : 1);
    }
}

static void draw_measure(const gnuplot *plot, const view_sweep *sweep, measure which, int top)
{
    gnuplot_text(plot, PICTURE_LEFT, PICTURE_RIGHT, top - 16, TEXT_HEADING,
                 which == MEASURE_STALL ? "Stall, seconds" : "Read from storage, MB");
    gnuplot_panel(plot, (box){PICTURE_LEFT, top, PICTURE_RIGHT, top + PANEL_HEIGHT});
    set_value_axis(plot, sweep, which);
    fputs("plot NaN", plot->script);
    for (size_t s = 0; s < sweep->series_count; s++) {
        fprintf(plot->script,
                ", $series%zu using 1:%d with linespoints linewidth 2.5 pointtype %zu "
                "pointsize 0.8 linecolor rgb 0x%06x",
                s, 2 + (int)which, 7 + 2 * s, series_palette.swatches[s].rgb);
    }
    fputc('\n', plot->script);
    gnuplot_end_panel(plot);
}

static void draw_failures(const gnuplot *plot, const view_sweep *sweep, int top)
{
    const int bottom = top + ROW_HEIGHT * ((int)sweep->series_count + 1);
    gnuplot_text(plot, PICTURE_LEFT, PICTURE_RIGHT, top - 16, TEXT_HEADING, "Does not fit");
    gnuplot_text(plot, (PICTURE_WIDTH - text_width(TEXT_PLAIN, sweep->axis)) / 2, PICTURE_RIGHT,
                 bottom + 44, TEXT_PLAIN, sweep->axis);
    gnuplot_panel(plot, (box){PICTURE_LEFT, top, PICTURE_RIGHT, bottom});
    gnuplot_command(plot, "unset logscale y; unset ytics; set yrange [%zu:-1]",
                    sweep->series_count);
    fputs("plot NaN", plot->script);
    for (size_t s = 0; s < sweep->series_count; s++) {
        fprintf(plot->script,
                ", $series%zu using 1:($4 > 0 ? NaN : %zu) with points pointtype 2 linewidth 2.5 "
                "linecolor rgb 0x%06x",
                s, s, series_palette.swatches[s].rgb);
    }
    fputc('\n', plot->script);
}

static void write_series(const gnuplot *plot, const view_sweep_series *series, size_t index)
{
    gnuplot_command(plot, "$series%zu << END", index);
    for (size_t i = 0; i < series->count; i++) {
        const view_sweep_point *point = &series->points[i];
        gnuplot_command(plot, "%.0f %g %g %d", (double)point->bytes,
                        point->fits ? measured(point, MEASURE_STALL) : NAN,
                        point->fits ? measured(point, MEASURE_LOADS) : NAN, point->fits);
    }
    gnuplot_command(plot, "END");
}

bool view_sweep_plot(FILE *target, picture_format format, const view_sweep *sweep, failure *why)
{
    view_sweep shown = *sweep;
    shown.series_count = shown.series_count < SERIES_MAX ? shown.series_count : SERIES_MAX;
    gnuplot plot;
    if (!gnuplot_begin(&plot, format, HEIGHT + ROW_HEIGHT * ((int)shown.series_count + 1), why)) {
        return false;
    }
    swatch legend[SERIES_MAX];
    for (size_t s = 0; s < shown.series_count; s++) {
        legend[s] = (swatch){shown.series[s].name, series_palette.swatches[s].rgb};
        write_series(&plot, &shown.series[s], s);
    }
    const int top = PICTURE_BODY + 24;
    const int pitch = PANEL_HEIGHT + 66;
    gnuplot_titles(&plot, shown.title, shown.subtitle, false);
    gnuplot_legend(&plot, PICTURE_RIGHT, top - 16, (palette){legend, shown.series_count}, true);
    gnuplot_command(&plot, "set grid linetype 1 linecolor rgb 0xe6e9ed");
    set_size_axis(&plot, &shown);
    draw_measure(&plot, &shown, MEASURE_STALL, top);
    draw_measure(&plot, &shown, MEASURE_LOADS, top + pitch);
    draw_failures(&plot, &shown, top + 2 * pitch);
    return gnuplot_finish(&plot, target, why);
}
