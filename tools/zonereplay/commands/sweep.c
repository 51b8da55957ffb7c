/* zonereplay sweep: stall and loads against one pool's size, or against the split. */
#include "common/support/output.h"
#include "common/support/paths.h"
#include "zonereplay/analysis/tune.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/pictures.h"
#include "zonereplay/view/reports.h"

enum { CSV, PLOT, FILES };

/* Gives each configuration of zone the hints that are learned for it, which stay in `learned`. */
static bool tune_each(const request *asked, sim_config *configs, size_t count, tuning *learned,
                      failure *why)
{
    g_auto(profile) seen = {0};
    bool ok = profile_add(&seen, asked->scope.trace, &asked->config, why);
    for (size_t i = 0; ok && i < count; i++) {
        if (configs[i].allocator == SIM_ZONE) {
            ok = tune_from(&seen, &asked->scope, 1, &configs[i], NULL, &learned[i], why);
            configs[i].hints = learned[i].table.hints;
            configs[i].hint_count = learned[i].table.count;
            configs[i].hints_path = "tuning at each size";
        }
    }
    return ok;
}

static bool replay_all(sweep *swept, const request *asked, bool tuned, failure *why)
{
    const size_t points = swept->plan.count;
    swept->count = asked->allocator_count * points;
    swept->runs = allocate(swept->count, sizeof(results));
    g_autofree sim_config *configs = allocate(swept->count, sizeof *configs);
    for (size_t i = 0; i < swept->count; i++) {
        configs[i] = asked->config;
        configs[i].allocator = asked->allocators[i / points];
        sweep_plan_apply(&swept->plan, i % points, &configs[i].board);
    }
    g_autofree tuning *learned = allocate(swept->count, sizeof *learned);
    const bool ok = (!tuned || tune_each(asked, configs, swept->count, learned, why)) &&
                    sim_run(&asked->scope, configs, swept->count, swept->runs, why);
    for (size_t i = 0; i < swept->count; i++) {
        tuning_free(&learned[i]);
    }
    return ok;
}

static bool sweep_into_files(sweep *swept, const sweep_range *range, request *asked, bool tuned,
                             const char *const *paths, failure *why)
{
    output *outputs[FILES] = {NULL};
    picture_format format = PICTURE_PNG;
    const bool ok =
        output_open_if_named(&outputs[CSV], paths[CSV], why) &&
        (paths[PLOT] == NULL || picture_format_of(paths[PLOT], &format, why)) &&
        output_open_if_named(&outputs[PLOT], paths[PLOT], why) &&
        sweep_plan_make(&swept->plan, range, &asked->scope, &asked->config, why) &&
        replay_all(swept, asked, tuned, why) &&
        (outputs[PLOT] == NULL || draw_sweep(output_stream(outputs[PLOT]), format, swept, why));
    if (ok && outputs[CSV] != NULL) {
        sweep_write_csv(output_stream(outputs[CSV]), swept);
    }
    return output_close_all(outputs, FILES, ok, why);
}

static int report(const sweep *swept, bool json, bool stdout_is_taken)
{
    int status = EXIT_DOES_NOT_FIT;
    for (size_t i = 0; i < swept->count; i++) {
        status &= results_exit_status(&swept->runs[i]);
    }
    if (json) {
        report_print_json(stdout,
                          json_pack("{s:I, s:b, s:o}", "varied_pool", (json_int_t)swept->plan.pool,
                                    "split", swept->plan.split, "runs",
                                    report_json_list(swept->runs, swept->count)));
    } else if (stdout_is_taken) {
        report_source(stderr, &swept->runs[0].run);
    } else {
        sweep_print(swept);
    }
    return status;
}

int sweep_command(int argc, char **argv)
{
    g_auto(request) asked = {.pools_optional = true, .takes_many_allocators = true};
    sweep_range range = {0};
    bool tuned = false;
    const char *paths[FILES] = {NULL};
    const option_spec own[] = {
        {.help = "Sweep:", .group = 5},
        {"vary", "POOL",
         "The pool to resize, by name or number from 1; by default the last, or the first with "
         "--split",
         .word = &range.pool},
        {"split", NULL, "Keep the total: the last pool gives what the other gains",
         .given = &range.split},
        {"from", "SIZE", "The pool's smallest size", .size = &range.from, .positive = true},
        {"to", "SIZE", "The pool's largest size", .size = &range.to, .positive = true},
        {"step", "SIZE", "Between sizes", .size = &range.step, .positive = true},
        {"points", "N", "The number of sizes, in place of --step; at most 250",
         .count = &range.points, .least = 2, .most = SWEEP_POINTS_MAX},
        {"tuned", NULL, "Give zone hints that are learned from the trace at each size",
         .given = &tuned},
        {"csv", "FILE", "Write the table as CSV; - for stdout", .text = &paths[CSV]},
        {"plot", "FILE", "Draw it, as .png or .svg", .text = &paths[PLOT]}};
    command_line line = {
        "[TRACE] [POOLS]",
        .doc =
            "Tabulate stall and loads against a pool's size, or against the split between pools.\v"
            "By default the sizes lie around the one given or, without POOLS, run from the floor "
            "to twice the floor. --allocator takes a list, such as 'classic,zone'. The exit "
            "status is 0 if any point fits."};
    add_request_options(&line, &asked);
    ADD_OPTIONS(&line, own);
    parse_command_line(&line, argc, argv);
    if (range.step > 0 && range.points > 0) {
        exit_with_usage_error("give --step or --points, not both");
    }
    if (tuned && asked.config.hints_path != NULL) {
        exit_with_usage_error("give --tuned or --hints, not both");
    }
    if (tuned && asked.allocator_count == 1 && asked.allocators[0] != SIM_ZONE) {
        exit_with_usage_error("--tuned needs the allocator zone; classic takes no hints");
    }
    if (asked.json && path_is_stdout(paths[CSV])) {
        exit_with_usage_error("--json needs stdout to itself; send the CSV to a file");
    }

    failure why;
    sweep swept = {0};
    const bool ok = request_resolve(&asked, &why) &&
                    sweep_into_files(&swept, &range, &asked, tuned, paths, &why);
    const int status =
        ok ? report(&swept, asked.json, path_is_stdout(paths[CSV])) : report_failure(&why);
    results_free_all(swept.runs, swept.count);
    return status;
}
