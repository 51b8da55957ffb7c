/* zonereplay sweep: stall and loads against one pool's size, or against the split. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/report/report.h"
#include "common/support/command.h"
#include "common/support/output.h"
#include "zonereplay/analysis/sweep_plan.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/view/columns.h"
#include "zonereplay/view/sweep_plot.h"

enum {
    KEY_VARY = KEYS_OF_COMMAND,
    KEY_SPLIT,
    KEY_FROM,
    KEY_TO,
    KEY_STEP,
    KEY_POINTS,
    KEY_CSV,
    KEY_PLOT
};

typedef struct sweep {
    request asked;
    sweep_range range;
    const char *csv_path;
    const char *plot_path;

    picture_format format;
    output *csv;
    output *plot;
    sweep_plan plan;
    results *runs; /* for each allocator, each point */
    size_t count;
} sweep;

static uint64_t positive_size(const char *option, const char *text)
{
    const uint64_t size = size_argument(option, text);
    if (size == 0) {
        exit_with_usage_error("%s must be more than 0", option);
    }
    return size;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    sweep *all = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &all->asked;
        break;
    case KEY_VARY:
        all->range.pool = trim(text);
        break;
    case KEY_SPLIT:
        all->range.split = true;
        break;
    case KEY_FROM:
        all->range.from = positive_size("--from", text);
        break;
    case KEY_TO:
        all->range.to = positive_size("--to", text);
        break;
    case KEY_STEP:
        all->range.step = positive_size("--step", text);
        break;
    case KEY_POINTS:
        all->range.points = count_argument("--points", text, 2, SWEEP_POINTS_MAX);
        break;
    case KEY_CSV:
        all->csv_path = text;
        break;
    case KEY_PLOT:
        all->plot_path = text;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static bool csv_takes_stdout(const sweep *all)
{
    return all->csv_path != NULL &&
           (strcmp(all->csv_path, "-") == 0 || strcmp(all->csv_path, "/dev/stdout") == 0);
}

static bool open_outputs(sweep *all, failure *why)
{
    if (all->csv_path != NULL) {
        all->csv = output_open(all->csv_path, why);
        if (all->csv == NULL) {
            return false;
        }
    }
    if (all->plot_path != NULL && picture_format_of(all->plot_path, &all->format, why)) {
        all->plot = output_open(all->plot_path, why);
    }
    return all->plot_path == NULL || all->plot != NULL;
}

static bool replay_all(sweep *all, failure *why)
{
    const size_t points = all->plan.count;
    all->count = all->asked.allocator_count * points;
    all->runs = allocate(all->count, sizeof(results));
    sim_config *configs = allocate(all->count, sizeof *configs);
    for (size_t i = 0; i < all->count; i++) {
        configs[i] = all->asked.config;
        configs[i].allocator = all->asked.allocators[i / points];
        sweep_plan_apply(&all->plan, i % points, &configs[i].board);
    }
    const bool ok = sim_run(&all->asked.scope, configs, all->count, all->runs, why);
    free(configs);
    return ok;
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
static void write_csv(const sweep *all, FILE *file)
{
    fputs("allocator,total_bytes", file);
    for (size_t pool = 0; pool < all->runs[0].board.pool_count; pool++) {
        fprintf(file, ",pool%zu_bytes", pool + 1);
    }
    fputs(",fits,failure_frame,headroom_bytes,loads,load_bytes,rebuilds,moved_bytes,accesses,"
          "slow_accesses,stall_seconds,stall_seconds_worst_case,stall_ms_p99\n",
          file);
    for (const results *run = all->runs; run < all->runs + all->count; run++) {
        fprintf(file, "%s,%" PRIu64, allocator_label(run), pool_bytes(&run->board));
        for (size_t pool = 0; pool < run->board.pool_count; pool++) {
            fprintf(file, ",%" PRIu32, run->board.pools[pool].size);
        }
        fprintf(file, ",%s,", results_exit_status(run) == EXIT_FITS ? "true" : "false");
        if (run->fits) {
            write_csv_figures(file, run);
        } else {
            fprintf(file, "%" PRIu64 ",,,,,,,,,,", run->failure.frame);
        }
        fputc('\n', file);
    }
}

static printable_text axis_text(const sweep *all)
{
    const board *target = &all->asked.config.board;
    printable_text axis = {""};
    append_text(&axis, "Size of pool '%s'", target->pools[all->plan.pool].name);
    if (all->plan.split) {
        append_text(&axis, ", out of %s in all", format_size(pool_bytes(target)).text);
    } else if (target->pool_count > 1) {
        append_text(&axis, ", beside %s",
                    format_size(pool_bytes(target) - target->pools[all->plan.pool].size).text);
    }
    return printable(axis.text);
}

static bool draw(const sweep *all, failure *why)
{
    const size_t per_series = all->plan.count;
    const run_description *described = &all->runs[0].run;
    view_sweep_point *points = allocate(all->count, sizeof *points);
    view_sweep_series series[REQUEST_ALLOCATORS_MAX];
    for (size_t i = 0; i < all->count; i++) {
        const results *run = &all->runs[i];
        points[i] = (view_sweep_point){all->plan.sizes[i % per_series], run->fits,
                                       stall_total(&run->stall.low), run->total.load_bytes};
        if (i % per_series == 0) {
            series[i / per_series] =
                (view_sweep_series){allocator_label(run), &points[i], per_series};
        }
    }
    const printable_text axis = axis_text(all);
    const char *note = !described->has_accesses ? "Stall leaves out slow RAM, whose cost is unknown"
                       : board_has_ranges(&all->runs[0].board)
                           ? "Modelled stall, at the low end of its range"
                           : "Modelled stall";
    const view_sweep picture = {.title = *described->description != '\0' ? described->description
                                                                         : described->source,
                                .subtitle = note,
                                .axis = axis.text,
                                .series = series,
                                .series_count = all->asked.allocator_count};
    const bool ok = view_sweep_plot(output_stream(all->plot), all->format, &picture, why);
    free(points);
    return ok;
}

static bool write_outputs(sweep *all, bool ok, failure *why)
{
    ok = ok && (all->plot == NULL || draw(all, why));
    if (all->csv != NULL) {
        if (ok) {
            write_csv(all, output_stream(all->csv));
        }
        ok = output_close(all->csv, ok, why);
    }
    return all->plot != NULL ? output_close(all->plot, ok, why) : ok;
}

static void print_text(const sweep *all)
{
    const sweep_plan *plan = &all->plan;
    report_source(stdout, &all->runs[0].run);
    report_label(stdout, "Sweep");
    puts(axis_text(all).text);
    for (const results *series = all->runs; series < all->runs + all->count;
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
    report_assumptions(stdout, &all->runs[0]);
}

static int report(const sweep *all)
{
    int status = EXIT_DOES_NOT_FIT;
    for (size_t i = 0; i < all->count; i++) {
        status &= results_exit_status(&all->runs[i]);
    }
    if (all->asked.json) {
        report_print_json(stdout, json_pack("{s:I, s:b, s:o}", "varied_pool",
                                            (json_int_t)all->plan.pool, "split", all->plan.split,
                                            "runs", report_json_list(all->runs, all->count)));
    } else if (csv_takes_stdout(all)) {
        report_source(stderr, &all->runs[0].run);
    } else {
        print_text(all);
    }
    return status;
}

int sweep_command(int argc, char **argv)
{
    static const struct argp_option own[] = {
        {NULL, 0, NULL, 0, "Sweep:", 4},
        {"vary", KEY_VARY, "POOL", 0,
         "The pool to resize, by name or number from 1; by default the last, or the first with "
         "--split",
         0},
        {"split", KEY_SPLIT, NULL, 0, "Keep the total: the last pool gives what the other gains",
         0},
        {"from", KEY_FROM, "SIZE", 0, "The pool's smallest size", 0},
        {"to", KEY_TO, "SIZE", 0, "The pool's largest size", 0},
        {"step", KEY_STEP, "SIZE", 0, "Between sizes", 0},
        {"points", KEY_POINTS, "N", 0, "The number of sizes, in place of --step; at most 250", 0},
        {"csv", KEY_CSV, "FILE", 0, "Write the table as CSV; - for stdout", 0},
        {"plot", KEY_PLOT, "FILE", 0, "Draw it, as .png or .svg", 0},
        {0}};
    static const struct argp_child children[] = {{&request_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = own,
        .parser = parse_option,
        .args_doc = "[TRACE] [POOLS]",
        .doc =
            "Tabulate stall and loads against a pool's size, or against the split between "
            "pools.\v"
            "By default the sizes lie around the one given or, without POOLS, run from the floor "
            "to twice the floor. --allocator takes a list, such as 'classic,zone'. The exit "
            "status is 0 if any point fits.",
        .children = children};
    sweep all = {.asked = {.pools_optional = true, .takes_many_allocators = true}};
    argp_parse(&parser, argc, argv, 0, NULL, &all);
    if (all.range.step > 0 && all.range.points > 0) {
        exit_with_usage_error("give --step or --points, not both");
    }
    if (all.asked.json && csv_takes_stdout(&all)) {
        exit_with_usage_error("--json needs stdout to itself; send the CSV to a file");
    }

    failure why;
    const bool replayed = request_resolve(&all.asked, &why) && open_outputs(&all, &why) &&
                          sweep_plan_make(&all.plan, &all.range, &all.asked, &why) &&
                          replay_all(&all, &why);
    const int status = write_outputs(&all, replayed, &why) ? report(&all) : report_failure(&why);
    results_free_all(all.runs, all.count);
    request_free(&all.asked);
    return status;
}
