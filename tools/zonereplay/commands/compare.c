/* zonereplay compare: every combination of traces, budgets and allocators, side by side. */
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

enum { CHOICES_MAX = 16, RUNS_MAX = 500 };

typedef struct choices {
    const char *texts[CHOICES_MAX]; /* the first is NULL if there are none */
    size_t count;
} choices;

typedef struct comparison {
    request asked;
    choices boards;
    choices pool_lists;
    ARRAY_OF(sim_config) configs;
    results *runs;     /* for each trace, each configuration */
    results floors[2]; /* of exactly two traces, for what changes between them */
} comparison;

static void add_allocators(comparison *all, const board *target)
{
    const request *asked = &all->asked;
    for (size_t i = 0; i < asked->allocator_count; i++) {
        sim_config config = asked->config;
        config.board = *target;
        config.allocator = asked->allocators[i];
        sim_config unhinted = config;
        unhinted.hints_path = NULL;
        unhinted.hints = NULL;
        unhinted.hint_count = 0;
        ARRAY_PUSH(&all->configs, unhinted);
        if (config.allocator == SIM_ZONE && config.hints_path != NULL) {
            ARRAY_PUSH(&all->configs, config);
        }
    }
}

static bool plan(comparison *all, failure *why)
{
    request *asked = &all->asked;
    const size_t lists = MAX(all->pool_lists.count, 1);
    const size_t budgets = MAX(all->boards.count, 1) * lists;
    if (asked->allocator_count == 0 && budgets == 1 && asked->trace_count <= 1) {
        asked->allocators[asked->allocator_count++] = SIM_CLASSIC;
        asked->allocators[asked->allocator_count++] = SIM_ZONE;
    }
    asked->board.board = all->boards.texts[0];
    asked->board.pools = all->pool_lists.texts[0];
    const bool has_budget = asked->board.board != NULL || asked->board.pools != NULL;
    asked->pools_optional = asked->trace_count == COUNT_OF(all->floors);
    if (!request_resolve(asked, why)) {
        return false;
    }
    for (size_t budget = 0; has_budget && budget < budgets; budget++) {
        board target;
        asked->board.board = all->boards.texts[budget / lists];
        asked->board.pools = all->pool_lists.texts[budget % lists];
        if (!request_board(asked, &asked->board, &target, why)) {
            return false;
        }
        add_allocators(all, &target);
    }
    return all->configs.count * asked->trace_count <= RUNS_MAX ||
           fail(why, "that makes more than %d replays", RUNS_MAX);
}

static bool has_changes(const comparison *all)
{
    return all->asked.trace_count == COUNT_OF(all->floors);
}

static bool replay_all(comparison *all, failure *why)
{
    const size_t count = all->configs.count;
    sim_config with_objects = all->asked.config;
    with_objects.want_objects = true;
    all->runs = allocate(all->asked.trace_count * count + 1, sizeof(results));
    for (size_t trace = 0; trace < all->asked.trace_count; trace++) {
        sim_scope scope = all->asked.scope;
        scope.trace = all->asked.traces[trace];
        if ((count > 0 &&
             !sim_run(&scope, all->configs.items, count, &all->runs[trace * count], why)) ||
            (has_changes(all) &&
             !replay_unbounded(&scope, &with_objects, &all->floors[trace], why))) {
            return false;
        }
    }
    return true;
}

static int report(const comparison *all)
{
    const size_t count = all->asked.trace_count * all->configs.count;
    int status = EXIT_FITS;
    for (size_t i = 0; i < count; i++) {
        status |= results_exit_status(&all->runs[i]);
    }
    if (all->asked.json) {
        json_t *out = json_pack("{s:o}", "runs", report_json_list(all->runs, count));
        json_put(out, "changes",
                 has_changes(all) ? changes_json(&all->floors[0], &all->floors[1]) : NULL);
        report_print_json(stdout, out);
        return status;
    }
    if (count > 0) {
        comparison_print(all->runs, all->asked.trace_count, all->configs.count,
                         MAX(all->boards.count, 1));
    }
    if (has_changes(all)) {
        fputs(count > 0 ? "\n" : "", stdout);
        changes_print(&all->floors[0], &all->floors[1]);
    }
    return status;
}

int compare_command(int argc, char **argv)
{
    comparison all = {.asked = {.takes_many_traces = true,
                                .takes_many_allocators = true,
                                .takes_many_budgets = true}};
    board_options *shared = &all.asked.board;
    const option_spec own[] = {
        {.help = "Budgets, each of which may be given several times:", .group = 1},
        {"pools", "LIST", "Pool sizes, fastest first, such as 576K,640K", 'p',
         .list = all.pool_lists.texts, .listed = &all.pool_lists.count, .most = CHOICES_MAX},
        {"board", "NAME|FILE", "A board profile", 'b', .list = all.boards.texts,
         .listed = &all.boards.count, .most = CHOICES_MAX},
        {"set", "KEY=VALUE", "Change a figure in every budget", .list = shared->settings,
         .listed = &shared->setting_count, .most = BOARD_SETTINGS_MAX},
        mapped_option(shared),
        malloc_in_zone_option(shared)};
    command_line line = {
        "[TRACE...] POOLS...",
        .doc = "Put allocators, budgets or traces side by side.\v"
               "It replays every combination. --allocator takes a list; with one trace and one "
               "budget it is 'classic,zone'. With --hints, zone runs without and with them. The "
               "exit status is 0 if all fit. Two traces are also compared by function and symbol, "
               "which needs no POOLS."};
    ADD_OPTIONS(&line, own);
    add_request_options(&line, &all.asked);
    parse_command_line(&line, argc, argv);

    failure why;
    const int status =
        plan(&all, &why) && replay_all(&all, &why) ? report(&all) : report_failure(&why);
    results_free_all(all.runs, all.asked.trace_count * all.configs.count);
    results_free(&all.floors[0]);
    results_free(&all.floors[1]);
    free(all.configs.items);
    request_free(&all.asked);
    return status;
}
