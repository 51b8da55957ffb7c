#include "zonereplay/view/columns.h"

#include <math.h>

#include "common/report/report.h"

static void add_change(table *grid, const results *run, const results *baseline)
{
    if (baseline == NULL || baseline == run || !baseline->fits || !baseline->run.has_accesses) {
        table_cell(grid, "%s", baseline == run ? "(base)" : "");
        return;
    }
    const double change = stall_total(&run->stall.low) - stall_total(&baseline->stall.low);
    table_cell(grid, "%s%s", change < 0 ? "-" : "+", format_seconds(fabs(change)).text);
}

void add_run_columns(table *grid, const results *run, const results *baseline)
{
    /* The figures of a run that failed cover less of the trace, and would flatter it. */
    if (!run->fits) {
        table_cell(grid, "no: %s, frame %s", report_cause_word(run->failure.cause),
                   format_count(run->failure.frame).text);
        table_titles(grid, "-|-|-|-|-||-");
        return;
    }
    table_cell(grid, "%s", run->run.incomplete ? "cut short" : "yes");
    table_cell(grid, "%s", format_memory(run->headroom_bytes).text);
    table_cell(grid, "%s", format_count(run->total.loads).text);
    table_cell(grid, "%s", format_traffic(run->total.load_bytes).text);
    if (!run->run.has_accesses) {
        table_titles(grid, "unknown|unknown||unknown");
        return;
    }
    table_cell(grid, "%s", format_share((double)run->slow_accesses, (double)run->accesses).text);
    table_cell(grid, "%s", format_stall(&run->stall).text);
    add_change(grid, run, baseline);
    table_cell(grid, "%s",
               format_seconds_range(run->frame_stall_low.p99, run->frame_stall_high.p99).text);
}

const char *allocator_label(const results *run)
{
    return run->run.hints != NULL ? "zone+hints" : run->run.allocator;
}
