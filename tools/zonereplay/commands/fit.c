/* zonereplay fit: the smallest budget, overall and for each map. */
#include <stdlib.h>
#include <string.h>

#include "common/report/report.h"
#include "common/report/table.h"
#include "common/support/command.h"
#include "zonereplay/analysis/fit_search.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"

enum { KEY_STEP = KEYS_OF_COMMAND, KEY_UP_TO, PLACEHOLDER_BYTES = 65536 };

typedef struct fit_options {
    request asked;
    fit_query query;
} fit_options;

typedef struct fit_outcome {
    board target; /* its last pool has size 0 */
    results floor;
    run_description run;
    fit_answer answer;
} fit_outcome;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    fit_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->asked;
        return 0;
    case KEY_STEP:
        options->query.step = size_argument("--step", text);
        if (options->query.step == 0 || options->query.step > BOARD_POOL_SIZE_MAX / 2) {
            exit_with_usage_error("--step must be from 1 byte to 1G");
        }
        return 0;
    case KEY_UP_TO:
        options->query.up_to = size_argument("--up-to", text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Makes the last pool of the request's board the one to size. */
static bool resolve(request *asked, failure *why)
{
    const char *typed = asked->board.pools;
    const char *mark = typed != NULL ? strrchr(typed, '?') : NULL;
    if (mark != NULL && strchr(mark, ',') != NULL) {
        return fail(why, "--pools: only the last pool can be '?'");
    }
    char *list = mark == NULL ? NULL
                              : format_text("%.*s%d%s", (int)(mark - typed), typed,
                                            PLACEHOLDER_BYTES, mark + 1);
    asked->board.pools = list != NULL ? list : typed;
    const bool ok = request_resolve(asked, why);
    asked->board.pools = typed;
    free(list);
    board *target = &asked->config.board;
    const bool all_fixed =
        target->pool_count == 0 || (target->pool_count == 1 && typed != NULL && mark == NULL);
    return ok && (!all_fixed || board_add_pool(target, PLACEHOLDER_BYTES, why));
}

static bool is_listed(const level_result *level)
{
    return *level->name != '\0' && level->peak_pinned_bytes > 0;
}

static void add_row(table *grid, const fit_outcome *fit, const char *name, uint64_t floor,
                    uint64_t min_bytes)
{
    const uint64_t total = pool_bytes(&fit->target) + min_bytes;
    table_cell(grid, "%s", name);
    table_cell(grid, "%s", format_memory(floor).text);
    table_cell(grid, "%s", min_bytes == FIT_NEVER ? "none" : format_size(min_bytes).text);
    if (min_bytes == FIT_NEVER || floor == 0) {
        table_cell(grid, "-");
    } else {
        table_cell(grid, "%.3f", (double)total / (double)floor);
    }
}

static void print_answer(const fit_outcome *fit)
{
    const fit_answer *answer = &fit->answer;
    board sized = fit->target;
    sized.pools[sized.pool_count - 1].size = (uint32_t)answer->min_bytes;
    if (answer->min_bytes == FIT_NEVER) {
        printf("No size fits, up to %s. 'zonereplay explain' on any budget says why.\n",
               format_size(answer->largest_tried).text);
        return;
    }
    if (answer->min_bytes == 0) {
        sized.pool_count--;
    }
    printf("%s --pools %s%s\n",
           fit->run.incomplete ? "The recording was cut short; what there is of it needs"
                               : "Fits from",
           report_pool_list(&sized).text, answer->min_bytes == 0 ? ", without the last pool" : "");
}

static void print_text(const fit_outcome *fit)
{
    const fit_answer *answer = &fit->answer;
    const results *floor = &fit->floor;
    board fixed = fit->target;
    fixed.pool_count--;
    report_source(stdout, &fit->run);
    report_label(stdout, "Pools");
    printf("%s%s?\n", report_pool_list(&fixed).text, fixed.pool_count > 0 ? "," : "");
    report_allocator(stdout, &fit->run);
    putchar('\n');
    print_answer(fit);
    printf("The floor is %s bytes, the peak of pinned payload; no allocator can fit in less.\n\n",
           format_count(floor->peak_pinned_bytes).text);

    table grid = {.layout = "lrrr"};
    table_titles(&grid, fixed.pool_count > 0 ? "Map|floor|last pool from|all pools / floor"
                                             : "Map|floor|fits from|size / floor");
    for (size_t i = 0; i < floor->levels.count; i++) {
        const level_result *level = &floor->levels.items[i];
        if (is_listed(level)) {
            add_row(&grid, fit, level->name, level->peak_pinned_bytes, answer->level_min_bytes[i]);
        }
    }
    add_row(&grid, fit, "Overall", floor->peak_pinned_bytes, answer->min_bytes);
    table_print(&grid, stdout, "");
    if (answer->min_bytes != FIT_NEVER) {
        printf(
            "\nFitting is not monotonic. %zu replays tried every %s up to %s, and a few sizes up "
            "to %s.\n",
            answer->replays, format_size(answer->step).text,
            format_size(answer->every_step_to).text, format_size(answer->largest_tried).text);
    }
}

static void put_sizes(json_t *out, const fit_outcome *fit, uint64_t floor, uint64_t min_bytes)
{
    const bool found = min_bytes != FIT_NEVER;
    json_put(out, "min_bytes", found ? json_count(min_bytes) : NULL);
    json_put(out, "total_bytes", found ? json_count(pool_bytes(&fit->target) + min_bytes) : NULL);
    json_put(out, "peak_pinned_bytes", json_count(floor));
}

static void print_json(const fit_outcome *fit, int status)
{
    const results *floor = &fit->floor;
    json_t *out = report_setup_json(&fit->run, &fit->target);
    json_t *levels = json_array();
    json_put(out, "fits", json_boolean(status == EXIT_FITS));
    put_sizes(out, fit, floor->peak_pinned_bytes, fit->answer.min_bytes);
    json_put(out, "fixed_bytes", json_count(pool_bytes(&fit->target)));
    json_put(out, "step_bytes", json_count(fit->answer.step));
    json_put(out, "every_step_to_bytes", json_count(fit->answer.every_step_to));
    json_put(out, "largest_tried_bytes", json_count(fit->answer.largest_tried));
    json_put(out, "replays", json_count(fit->answer.replays));
    for (size_t i = 0; i < floor->levels.count; i++) {
        if (is_listed(&floor->levels.items[i])) {
            json_t *level = json_object();
            json_put(level, "name", json_text(floor->levels.items[i].name));
            put_sizes(level, fit, floor->levels.items[i].peak_pinned_bytes,
                      fit->answer.level_min_bytes[i]);
            json_array_append_new(levels, level);
        }
    }
    json_put(out, "levels", levels);
    report_print_json(stdout, out);
}

static int report(const request *asked, fit_outcome *fit)
{
    fit->target = asked->config.board;
    fit->target.pools[fit->target.pool_count - 1].size = 0;
    fit->run = fit->floor.run;
    sim_describe_allocator(&asked->config, &fit->run);
    const int status =
        fit->answer.min_bytes != FIT_NEVER ? results_exit_status(&fit->floor) : EXIT_DOES_NOT_FIT;
    if (asked->json) {
        print_json(fit, status);
    } else {
        print_text(fit);
    }
    return status;
}

int fit_command(int argc, char **argv)
{
    static const struct argp_option own[] = {
        {NULL, 0, NULL, 0, "Search:", 4},
        {"step", KEY_STEP, "SIZE", 0, "Between the sizes tried; by default under 1% of the floor",
         0},
        {"up-to", KEY_UP_TO, "SIZE", 0, "Try every step at least as far as this", 0},
        {0}};
    static const struct argp_child children[] = {{&request_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = own,
        .parser = parse_option,
        .args_doc = "[TRACE] [POOLS]",
        .doc =
            "Find the smallest budget from which all larger ones that are tried fit, overall "
            "and for each map.\v"
            "Without POOLS, it sizes a single pool. With them it sizes the last and keeps the "
            "others: '--pools 576K,?' or '--board spresense'. A lone size, as in '--pools 576K', "
            "is kept too, and a second pool is sized.",
        .children = children};
    fit_options options = {.asked.pools_optional = true};
    argp_parse(&parser, argc, argv, 0, NULL, &options);

    request *asked = &options.asked;
    fit_outcome fit = {0};
    failure why;
    options.query.scope = &asked->scope;
    options.query.config = &asked->config;
    options.query.floor = &fit.floor;
    options.query.per_level = true;
    const bool ok = resolve(asked, &why) &&
                    replay_unbounded(&asked->scope, &asked->config, &fit.floor, &why) &&
                    fit_search(&options.query, &fit.answer, &why);
    const int status = ok ? report(asked, &fit) : report_failure(&why);
    free(fit.answer.level_min_bytes);
    results_free(&fit.floor);
    request_free(asked);
    return status;
}
