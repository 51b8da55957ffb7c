/* Several runs side by side, a row each: for compare and sweep. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/report/table.h"
#include "common/results/firmware.h"
#include "common/support/paths.h"
#include "zonereplay/view/reports.h"

#define RUN_COLUMN_LAYOUT "lrrrrrrr"
#define RUN_COLUMN_TITLES "fits|headroom|loads|loaded|slow|stall|change|p99 frame"

static void add_change(table *grid, const results *run, const results *baseline)
{
    if (baseline == NULL || baseline == run || !baseline->fits || !baseline->run.has_accesses) {
        table_cell(grid, "%s", baseline == run ? "(base)" : "");
        return;
    }
    const double change = stall_total(&run->stall.low) - stall_total(&baseline->stall.low);
    table_cell(grid, "%s%s", change < 0 ? "-" : "+", format_seconds(fabs(change)).text);
}

/* "change" is the stall against that of `baseline`, which may be NULL. */
static void add_run_columns(table *grid, const results *run, const results *baseline)
{
    /* The figures of a run that failed cover less of the trace, and would look too good. */
    if (!run->fits) {
        table_cell(grid, "no: %s, frame %s", report_cause_word(run->failure.cause),
                   format_count(run->failure.frame).text);
        table_titles(grid, "-|-|-|-|-||-");
        return;
    }
    table_cell(grid, "%s%s", report_fit_word(run),
               report_exceeds_ram(&run->board) || !firmware_fits(&run->board, &run->outside)
                   ? ", over RAM"
                   : "");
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

/* Each trace has a policy of its own. */
static void print_trace_heading(const results *runs, size_t count)
{
    report_source(stdout, &runs->run);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(runs[i].run.allocator, sim_allocator_name(SIM_ZONE)) == 0) {
            report_allocator(stdout, &runs[i].run);
            break;
        }
    }
}

/* Runs that differ only in their allocator have the same notes. */
static void print_notes_once(const results *runs, size_t count)
{
    g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (size_t i = 0; i < count; i++) {
        char *text = NULL;
        size_t length = 0;
        FILE *stream = must_have(open_memstream(&text, &length));
        const printable_text overflows = report_overflows(&runs[i].board, &runs[i].outside);
        report_board_warnings(stream, &runs[i].board);
        report_ignored_demands(stream, &runs[i]);
        if (*overflows.text != '\0') {
            fprintf(stream, "With pools of %s, %s.\n", report_pool_list(&runs[i].board).text,
                    overflows.text);
        }
        fclose(stream);
        if (g_hash_table_add(printed, text)) {
            fputs(text, stdout);
        }
    }
}

void comparison_print(const results *runs, size_t traces, size_t per_trace, size_t boards)
{
    const bool many_traces = traces > 1;
    table grid = {.layout = many_traces ? "lll" RUN_COLUMN_LAYOUT : "ll" RUN_COLUMN_LAYOUT};
    table_titles(&grid, many_traces ? "Trace|pools|allocator|" RUN_COLUMN_TITLES
                                    : "Pools|allocator|" RUN_COLUMN_TITLES);
    for (size_t i = 0; i < traces * per_trace; i++) {
        const results *run = &runs[i];
        if (i % per_trace == 0) {
            print_trace_heading(run, per_trace);
        }
        if (many_traces) {
            table_cell(&grid, "%s", path_base_name(run->run.source));
        }
        table_cell(&grid, "%s%s%s", run->board.name, *run->board.name != '\0' ? " " : "",
                   report_pool_list(&run->board).text);
        table_cell(&grid, "%s", allocator_label(run));
        add_run_columns(&grid, run, &runs[per_trace > 1 ? i - i % per_trace : 0]);
    }
    putchar('\n');
    table_print(&grid, stdout, "");
    putchar('\n');
    print_notes_once(runs, traces * per_trace);
    for (size_t i = 0; i < traces; i++) {
        printf("%s%s%s\n",
               many_traces ? printable(path_base_name(runs[i * per_trace].run.source)).text : "",
               many_traces ? ": " : "", report_coverage(&runs[i * per_trace]).text);
    }
    const size_t per_board = per_trace / boards;
    for (size_t i = 0; i + per_board < per_trace; i += per_board) {
        report_assumed_figures(stdout, &runs[i].board);
    }
    report_assumptions(stdout, &runs[per_trace - 1]);
}

printable_text sweep_axis_text(const sweep *swept)
{
    const board *target = &swept->runs[0].board;
    printable_text axis = {""};
    append_text(&axis, "Size of pool '%s'", target->pools[swept->plan.pool].name);
    if (swept->plan.split) {
        append_text(&axis, ", out of %s in all", format_size(pool_bytes(target)).text);
    } else if (target->pool_count > 1) {
        append_text(&axis, ", beside %s",
                    format_size(pool_bytes(target) - target->pools[swept->plan.pool].size).text);
    }
    return printable(axis.text);
}

board sweep_largest_pools(const sweep *swept)
{
    board largest = swept->runs[0].board;
    for (const results *run = swept->runs; run < swept->runs + swept->plan.count; run++) {
        for (size_t pool = 0; pool < largest.pool_count; pool++) {
            largest.pools[pool].size = MAX(largest.pools[pool].size, run->board.pools[pool].size);
        }
    }
    return largest;
}

void sweep_print(const sweep *swept)
{
    const sweep_plan *plan = &swept->plan;
    report_source(stdout, &swept->runs[0].run);
    report_label(stdout, "Sweep");
    puts(sweep_axis_text(swept).text);
    for (const results *series = swept->runs; series < swept->runs + swept->count;
         series += plan->count) {
        table grid = {.layout = "r" RUN_COLUMN_LAYOUT};
        table_titles(&grid, "Pools|" RUN_COLUMN_TITLES);
        for (size_t point = 0; point < plan->count; point++) {
            table_cell(&grid, "%s", report_pool_list(&series[point].board).text);
            add_run_columns(&grid, &series[point],
                            plan->base < plan->count ? &series[plan->base] : NULL);
        }
        report_allocator(stdout, &series->run);
        putchar('\n');
        table_print(&grid, stdout, "");
        putchar('\n');
    }
    const board largest = sweep_largest_pools(swept);
    report_board_warnings(stdout, &largest);
    puts(report_coverage(&swept->runs[0]).text);
    report_assumptions(stdout, &swept->runs[0]);
}

static void write_csv_figures(FILE *file, const results *run)
{
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, run->headroom_bytes,
            run->total.loads, run->total.load_bytes, run->total.rebuilds, run->total.moved_bytes);
    if (!run->run.has_accesses) {
        fputs(",,,,,", file);
        return;
    }
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%.6f,%.6f,%.4f", run->accesses, run->slow_accesses,
            stall_total(&run->stall.low), stall_total(&run->stall.high),
            1e3 * run->frame_stall_low.p99);
}

/* It holds no text of the user's, so nothing needs quoting. */
void sweep_write_csv(FILE *file, const sweep *swept)
{
    fputs("allocator,total_bytes", file);
    for (size_t pool = 0; pool < swept->runs[0].board.pool_count; pool++) {
        fprintf(file, ",pool%zu_bytes", pool + 1);
    }
    fputs(",fits,failure_frame,headroom_bytes,loads,load_bytes,rebuilds,moved_bytes,accesses,"
          "slow_accesses,stall_seconds,stall_seconds_worst_case,stall_ms_p99,firmware_fits\n",
          file);
    for (const results *run = swept->runs; run < swept->runs + swept->count; run++) {
        fprintf(file, "%s,%" PRIu64, allocator_label(run), pool_bytes(&run->board));
        for (size_t pool = 0; pool < run->board.pool_count; pool++) {
            fprintf(file, ",%" PRIu32, run->board.pools[pool].size);
        }
        fprintf(file, ",%s,", zone_fits(run) ? "true" : "false");
        if (run->fits) {
            write_csv_figures(file, run);
        } else {
            fprintf(file, "%" PRIu64 ",,,,,,,,,,", run->failure.frame);
        }
        const bool is_known = firmware_is_known(&run->board, &run->outside);
        fprintf(file, ",%s\n",
                !is_known                               ? ""
                : results_exit_status(run) == EXIT_FITS ? "true"
                                                        : "false");
    }
}
