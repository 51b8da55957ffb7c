#include <inttypes.h>

#include "common/report/report.h"
#include "zonereplay/view/captions.h"
#include "zonereplay/view/pictures.h"
#include "zonereplay/view/time_axis.h"

enum {
    NAMES_HEIGHT = 10,
    HEADING_HEIGHT = 40,
    USE_HEIGHT = 150,
    STRIP_GAP = 34,
    STRIP_HEIGHT = 80,
    POOL_HEIGHT = HEADING_HEIGHT + USE_HEIGHT + STRIP_GAP + STRIP_HEIGHT + 8,
    STALL_HEIGHT = 170,
    FOOT_HEIGHT = 66
};

/* Each sample becomes a flat step: a row at its start and one at its end. */
static void write_steps(const gnuplot *plot, const run_samples *sampled, size_t index,
                        const double values[STALL_CAUSES])
{
    const uint64_t ends[] = {sample_start(sampled, index), sampled->samples.items[index].frame + 1};
    for (size_t end = 0; end < COUNT_OF(ends); end++) {
        gnuplot_command(plot, "%" PRIu64 " %g %g %g %g %g", sampled->origin + ends[end], values[0],
                        values[1], values[2], values[3], values[4]);
    }
}

/* The first columns of $steps, one for each colour, each on top of the one before. */
static void plot_stacked(const gnuplot *plot, palette colours, double top)
{
    g_autoptr(GString) layers = g_string_new("plot ");
    for (size_t count = colours.count; count > 0; count--) {
        g_string_append_printf(
            layers,
            "$steps using 1:(cut(sum [c=2:%zu] column(c))) with filledcurves y=0 lc rgb 0x%06x%s",
            count + 1, colours.swatches[count - 1].rgb, count > 1 ? ", " : "");
    }
    gnuplot_command(plot, "set yrange [0:%g]; cut(y) = y < %g ? y : %g\n%s", top, top, top,
                    layers->str);
}

static void draw_heading(const gnuplot *plot, box area, const char *heading, palette legend)
{
    const int right = gnuplot_legend(plot, area.right, area.top - 15, legend, false);
    gnuplot_text(plot, area.left, right, area.top - 15, TEXT_HEADING, heading);
}

static void draw_fragmentation(const gnuplot *plot, const run_samples *sampled, box area,
                               double size)
{
    static const swatch line = {"largest possible allocation", RGB_INK};
    static const swatch fill = {"fragmentation", RGB_FRAGMENTATION};
    const int y = area.top - 14;
    gnuplot_legend(plot, gnuplot_legend(plot, area.right, y, (palette){&fill, 1}, false), y,
                   (palette){&line, 1}, true);
    time_axis_panel(plot, area, sampled, sampled->frames);
    gnuplot_byte_tics(plot, "y", 0, size, 3);
    gnuplot_command(
        plot,
        "set y2range [0:1]\n"
        "set y2tics out scale 0.5 ('0' 0, '50%%%%' 0.5, '100%%%%' 1) textcolor rgb 0x%06x\n"
        "plot $steps using 1:6 axes x1y2 with filledcurves y=0 lc rgb 0x%06x, "
        "$steps using 1:5 with lines linewidth 2 lc rgb 0x%06x\n"
        "unset y2tics",
        RGB_MUTED, RGB_FRAGMENTATION, RGB_INK);
    gnuplot_end_panel(plot);
}

static void draw_pool(const gnuplot *plot, const run_samples *sampled, size_t pool, int top)
{
    gnuplot_command(plot, "$steps << END");
    for (size_t i = 0; i < sampled->samples.count; i++) {
        const pool_sample *at = &sampled->samples.items[i].pools[pool];
        write_steps(plot, sampled, i,
                    (const double[]){at->bytes[USE_PINNED], at->bytes[USE_CACHED],
                                     at->bytes[USE_FREE], at->largest_possible, at->fragmentation});
    }
    gnuplot_command(plot, "END");

    const double size = sampled->run->board.pools[pool].size;
    box area = {PICTURE_LEFT, top + HEADING_HEIGHT, PICTURE_RIGHT,
                top + HEADING_HEIGHT + USE_HEIGHT};
    draw_heading(plot, area, caption_pool(&sampled->run->board, pool).text, use_palette);
    time_axis_panel(plot, area, sampled, sampled->frames);
    gnuplot_byte_tics(plot, "y", 0, size, 5);
    plot_stacked(plot, use_palette, size);

    area.top = area.bottom + STRIP_GAP;
    area.bottom = area.top + STRIP_HEIGHT;
    draw_fragmentation(plot, sampled, area, size);
}

static void draw_frame_budget(const gnuplot *plot, box area, double budget, double top)
{
    if (budget <= 0 || budget > top) {
        return;
    }
    gnuplot_command(plot,
                    "set arrow from graph 0, first %g to graph 1, first %g nohead front "
                    "dashtype 2 linecolor rgb 0x%06x",
                    budget, budget, RGB_INK);
    gnuplot_text(plot, area.right + 6, PICTURE_WIDTH,
                 area.bottom - (int)(budget / top * STALL_HEIGHT), TEXT_NOTE, "budget");
}

static void draw_stall(const gnuplot *plot, const run_samples *sampled, int top)
{
    gnuplot_command(plot, "$steps << END");
    for (size_t i = 0; i < sampled->samples.count; i++) {
        stall milliseconds = sampled->samples.items[i].worst;
        for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
            milliseconds.of[cause] *= 1e3;
        }
        write_steps(plot, sampled, i, milliseconds.of);
    }
    gnuplot_command(plot, "END");

    const box area = {PICTURE_LEFT, top + HEADING_HEIGHT, PICTURE_RIGHT,
                      top + HEADING_HEIGHT + STALL_HEIGHT};
    printable_text heading = {"Stall per frame"};
    if (sampled->halvings > 0) {
        append_text(&heading, " (worst of every %lu)", 1UL << sampled->halvings);
    }
    append_text(&heading, "%s", caption_stall_caveat(sampled->run).text);
    swatch swatches[STALL_CAUSES];
    const palette parts = stall_palette(sampled->run, swatches);
    draw_heading(plot, area, heading.text, parts);

    const double axis_top = stall_axis_top(sampled);
    time_axis_panel(plot, area, sampled, sampled->frames);
    time_axis_numbers(plot, area, sampled, sampled->frames);
    draw_frame_budget(plot, area, 1e3 * sampled->run->board.frame_budget.value, axis_top);
    gnuplot_command(plot, "set ytics %g format '%%g ms'", round_up_nicely(axis_top / 5));
    plot_stacked(plot, parts, axis_top);
}

bool draw_timeline(FILE *target, picture_format format, const run_samples *sampled, failure *why)
{
    const results *run = sampled->run;
    const int first_top = PICTURE_BODY + NAMES_HEIGHT;
    const int stall_top = first_top + (int)run->board.pool_count * POOL_HEIGHT;
    gnuplot plot;
    if (!gnuplot_begin(&plot, format, stall_top + HEADING_HEIGHT + STALL_HEIGHT + FOOT_HEIGHT,
                       why)) {
        return false;
    }
    printable_text outcome = caption_outcome(run);
    append_text(&outcome, "%s", caption_flash(run));
    gnuplot_titles(&plot, caption_title(run).text, outcome.text, !run->fits);
    time_axis_names(&plot, (box){.left = PICTURE_LEFT, .right = PICTURE_RIGHT}, PICTURE_BODY,
                    sampled, sampled->frames);
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        draw_pool(&plot, sampled, pool, first_top + (int)pool * POOL_HEIGHT);
    }
    draw_stall(&plot, sampled, stall_top);
    return gnuplot_finish(&plot, target, why);
}
