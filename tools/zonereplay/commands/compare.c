/* zonereplay compare: every combination of traces, budgets and allocators, side by side. */
#include <stdlib.h>

#include "common/report/report.h"
#include "common/support/command.h"
#include "common/support/paths.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/columns.h"

enum { KEY_SET = KEYS_OF_COMMAND, CHOICES_MAX = 16, RUNS_MAX = 500 };

typedef struct choices {
    const char *texts[CHOICES_MAX]; /* the first is NULL if there are none */
    size_t count;
} choices;

typedef struct comparison {
    request asked;
    choices boards;
    choices pool_lists;
    ARRAY_OF(sim_config) configs;
    results *runs; /* for each trace, each configuration */
} comparison;

static void add_choice(choices *list, const char *option, const char *text)
{
    if (list->count == CHOICES_MAX) {
        exit_with_usage_error("%s is given more than %d times", option, CHOICES_MAX);
    }
    list->texts[list->count++] = text;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    comparison *all = state->input;
    board_options *shared = &all->asked.board;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &all->asked;
        return 0;
    case 'p':
        add_choice(&all->pool_lists, "--pools", text);
        return 0;
    case 'b':
        add_choice(&all->boards, "--board", text);
        return 0;
    case KEY_SET:
        if (shared->setting_count == BOARD_SETTINGS_MAX) {
            exit_with_usage_error("--set is given more than %d times", BOARD_SETTINGS_MAX);
        }
        shared->settings[shared->setting_count++] = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static size_t at_least_one(size_t count)
{
    return count > 0 ? count : 1;
}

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
    const size_t lists = at_least_one(all->pool_lists.count);
    const size_t budgets = at_least_one(all->boards.count) * lists;
    if (asked->allocator_count == 0 && budgets == 1 && asked->trace_count <= 1) {
        asked->allocators[asked->allocator_count++] = SIM_CLASSIC;
        asked->allocators[asked->allocator_count++] = SIM_ZONE;
    }
    asked->board.board = all->boards.texts[0];
    asked->board.pools = all->pool_lists.texts[0];
    if (!request_resolve(asked, why)) {
        return false;
    }
    for (size_t budget = 0; budget < budgets; budget++) {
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

static bool replay_all(comparison *all, failure *why)
{
    const size_t count = all->configs.count;
    all->runs = allocate(all->asked.trace_count * count, sizeof(results));
    for (size_t trace = 0; trace < all->asked.trace_count; trace++) {
        sim_scope scope = all->asked.scope;
        scope.trace = all->asked.traces[trace];
        if (!sim_run(&scope, all->configs.items, count, &all->runs[trace * count], why)) {
            return false;
        }
    }
    return true;
}

static void print_text(const comparison *all, size_t count)
{
    const size_t per_trace = all->configs.count;
    const bool many_traces = all->asked.trace_count > 1;
    table grid = {.layout = many_traces ? "lll" RUN_COLUMN_LAYOUT : "ll" RUN_COLUMN_LAYOUT};
    table_titles(&grid, many_traces ? "Trace|pools|allocator|" RUN_COLUMN_TITLES
                                    : "Pools|allocator|" RUN_COLUMN_TITLES);
    for (size_t i = 0; i < count; i++) {
        const results *run = &all->runs[i];
        if (i % per_trace == 0) {
            report_source(stdout, &run->run);
        }
        if (many_traces) {
            table_cell(&grid, "%s", path_base_name(run->run.source));
        }
        table_cell(&grid, "%s%s%s", run->board.name, *run->board.name != '\0' ? " " : "",
                   report_pool_list(&run->board).text);
        table_cell(&grid, "%s", allocator_label(run));
        add_run_columns(&grid, run, &all->runs[per_trace > 1 ? i - i % per_trace : 0]);
    }
    for (size_t i = 0; i < per_trace; i++) {
        if (all->configs.items[i].allocator == SIM_ZONE) {
            report_allocator(stdout, &all->runs[i].run);
            break;
        }
    }
    putchar('\n');
    table_print(&grid, stdout, "");
    putchar('\n');
    const size_t per_board = per_trace / at_least_one(all->boards.count);
    for (size_t i = 0; i + per_board < per_trace; i += per_board) {
        report_assumed_figures(stdout, &all->runs[i].board);
    }
    report_assumptions(stdout, &all->runs[per_trace - 1]);
}

static int report(const comparison *all)
{
    const size_t count = all->asked.trace_count * all->configs.count;
    int status = EXIT_FITS;
    for (size_t i = 0; i < count; i++) {
        status |= results_exit_status(&all->runs[i]);
    }
    if (all->asked.json) {
        report_print_json(stdout, json_pack("{s:o}", "runs", report_json_list(all->runs, count)));
    } else {
        print_text(all, count);
    }
    return status;
}

int compare_command(int argc, char **argv)
{
    static const struct argp_option own[] = {
        {NULL, 0, NULL, 0, "Budgets, each of which may be given several times:", 1},
        {"pools", 'p', "LIST", 0, "Pool sizes, fastest first, such as 576K,640K", 0},
        {"board", 'b', "NAME|FILE", 0, "A board profile", 0},
        {"set", KEY_SET, "KEY=VALUE", 0, "Change a figure in every budget", 0},
        {0}};
    static const struct argp_child children[] = {{&request_argp_without_pools, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = own,
        .parser = parse_option,
        .args_doc = "[TRACE...] POOLS...",
        .doc = "Put allocators, budgets or traces side by side.\v"
               "It replays every combination. --allocator takes a list; with one trace and one "
               "budget it is 'classic,zone'. With --hints, zone runs without and with them. The "
               "exit status is 0 if all fit.",
        .children = children};
    comparison all = {.asked = {.takes_many_traces = true, .takes_many_allocators = true}};
    argp_parse(&parser, argc, argv, 0, NULL, &all);

    failure why;
    const int status =
        plan(&all, &why) && replay_all(&all, &why) ? report(&all) : report_failure(&why);
    results_free_all(all.runs, all.asked.trace_count * all.configs.count);
    free(all.configs.items);
    request_free(&all.asked);
    return status;
}
