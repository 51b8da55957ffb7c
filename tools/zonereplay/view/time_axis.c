#include "zonereplay/view/time_axis.h"

#include <inttypes.h>
#include <math.h>

#include "common/support/units.h"

/* Closer level marks would hide the picture. */
enum { MARK_GAP_MIN = 6, NUMBER_GAP_MIN = 90 };
enum { NAME_INDENT = 5, CUT_NAME_MIN = 80, RIBBON_REACH = 11, RGB_RIBBON = 0xe3e8ee };
#define ARGB_LEVEL_MARK UINT32_C(0x60707880)

static int x_of(box area, uint64_t frame, uint64_t frames)
{
    return area.left + (int)lround((double)frame / (double)frames * (area.right - area.left));
}

/* The first sample from `index` on that starts a level, or the count of samples. */
static size_t next_level(const run_samples *sampled, size_t index)
{
    while (index < sampled->samples.count && !sample_starts_level(sampled, index)) {
        index++;
    }
    return index;
}

void time_axis_panel(const gnuplot *plot, box area, const run_samples *sampled, uint64_t frames)
{
    gnuplot_panel(plot, area);
    gnuplot_command(plot, "set xrange [%" PRIu64 ":%" PRIu64 "]; unset xtics", sampled->origin,
                    sampled->origin + frames);
    int previous = area.left;
    for (size_t i = next_level(sampled, 0); i < sampled->samples.count;
         i = next_level(sampled, i + 1)) {
        const int x = x_of(area, sample_start(sampled, i), frames);
        if (x - previous >= MARK_GAP_MIN) {
            gnuplot_upright(plot, x, area.top, area.bottom, ARGB_LEVEL_MARK, 1);
        }
        previous = x;
    }
    if (!sampled->run->fits) {
        gnuplot_upright(plot, x_of(area, sampled->frames, frames), area.top, area.bottom,
                        RGB_FAILURE, 4);
    }
}

void time_axis_numbers(const gnuplot *plot, box area, const run_samples *sampled, uint64_t frames)
{
    const double rough = (double)frames * NUMBER_GAP_MIN / (area.right - area.left);
    const uint64_t step = (uint64_t)round_up_nicely(fmax(1, rough));
    gnuplot_command(plot, "set xtics out nomirror scale 0.5 ('0' 0) textcolor rgb 0x%06x",
                    RGB_MUTED);
    for (uint64_t at = sampled->origin / step * step; at <= sampled->origin + frames; at += step) {
        gnuplot_command(plot, "set xtics add ('%s' %" PRIu64 ".0)", format_count(at).text, at);
    }
    const char *title = sampled->has_gaps ? "frames counted" : "frame";
    gnuplot_text(plot, (area.left + area.right - text_width(TEXT_NOTE, title)) / 2, area.right,
                 area.bottom + 44, TEXT_NOTE, title);
}

void time_axis_names(const gnuplot *plot, box area, int y, const run_samples *sampled,
                     uint64_t frames)
{
    int limit = area.right;
    if (!sampled->run->fits) {
        static const char mark[] = "fails \u25bc";
        const int width = text_width(TEXT_ALARM, mark);
        limit = x_of(area, sampled->frames, frames) - width + 5;
        gnuplot_text(plot, limit, PICTURE_WIDTH, y, TEXT_ALARM, mark);
    }
    for (size_t i = next_level(sampled, 0), next; i < sampled->samples.count; i = next) {
        next = next_level(sampled, i + 1);
        const char *name = sampled->samples.items[i].level;
        const int left = x_of(area, sample_start(sampled, i), frames);
        const int right = (int)fmin(limit, x_of(area, sample_start(sampled, next), frames));
        if (*name && right > left) {
            gnuplot_box(plot, (box){left, y - RIBBON_REACH, right, y + RIBBON_REACH}, RGB_RIBBON,
                        0xffffff);
        }
        if (right - left >= NAME_INDENT + text_width(TEXT_PLAIN, name)) {
            gnuplot_text(plot, left + NAME_INDENT, right, y, TEXT_PLAIN, name);
        } else if (right - left >= CUT_NAME_MIN) {
            gnuplot_text(plot, left + NAME_INDENT, right - 2 * RIBBON_REACH, y, TEXT_PLAIN, name);
        }
    }
}
