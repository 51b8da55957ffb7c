/* zonereplay fit: the smallest budget, overall and for each map. */
#include <string.h>

#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

enum { PLACEHOLDER_BYTES = 65536 };

/* Makes the last pool of the request's board the one to size. */
static bool resolve(request *asked, failure *why)
{
    const char *typed = asked->board.pools;
    const char *mark = typed != NULL ? strrchr(typed, '?') : NULL;
    if (mark != NULL && strchr(mark, ',') != NULL) {
        return fail(why, "--pools: only the last pool can be '?'");
    }
    g_autofree char *list = mark == NULL ? NULL
                                         : format_text("%.*s%d%s", (int)(mark - typed), typed,
                                                       PLACEHOLDER_BYTES, mark + 1);
    asked->board.pools = list != NULL ? list : typed;
    const bool ok = request_resolve(asked, why);
    asked->board.pools = typed;
    board *target = &asked->config.board;
    const bool all_fixed =
        target->pool_count == 0 || (target->pool_count == 1 && typed != NULL && mark == NULL);
    return ok && (!all_fixed || board_add_pool(target, PLACEHOLDER_BYTES, why));
}

static int report(const request *asked, fit_outcome *fit)
{
    fit->target = asked->config.board;
    fit->target.pools[fit->target.pool_count - 1].size = 0;
    fit->run = fit->floor.run;
    sim_describe_allocator(&asked->config, &fit->run);
    fit->floor.board = fit->target;
    if (fit->answer.min_bytes != FIT_NEVER) {
        fit->floor.board.pools[fit->target.pool_count - 1].size = (uint32_t)fit->answer.min_bytes;
    }
    fit->status =
        fit->answer.min_bytes != FIT_NEVER ? results_exit_status(&fit->floor) : EXIT_DOES_NOT_FIT;
    if (asked->json) {
        report_print_json(stdout, fit_json(fit));
    } else {
        fit_print(fit);
    }
    return fit->status;
}

int fit_command(int argc, char **argv)
{
    g_auto(request) asked = {.pools_optional = true};
    fit_outcome fit = {0};
    fit_query query = {&asked.scope, &asked.config, &fit.floor, .per_level = true};
    bool has_step = false;
    const option_spec own[] = {
        {.help = "Search:", .group = 5},
        {"step", "SIZE", "Between the sizes tried; by default under 1% of the floor",
         .given = &has_step, .size = &query.step},
        {"up-to", "SIZE", "Try every step at least as far as this", .size = &query.up_to}};
    command_line line = {
        "[TRACE] [POOLS]",
        .doc =
            "Find the smallest budget from which all larger ones that are tried fit, overall "
            "and for each map.\v"
            "Without POOLS, it sizes a single pool. With them it sizes the last and keeps the "
            "others: '--pools 576K,?' or '--board spresense'. A lone size, as in '--pools 576K', "
            "is kept too, and a second pool is sized."};
    add_request_options(&line, &asked);
    ADD_OPTIONS(&line, own);
    parse_command_line(&line, argc, argv);
    if (has_step && (query.step == 0 || query.step > BOARD_POOL_SIZE_MAX / 2)) {
        exit_with_usage_error("--step must be from 1 byte to 1G");
    }

    failure why;
    const bool ok = resolve(&asked, &why) &&
                    replay_unbounded(&asked.scope, &asked.config, &fit.floor, &why) &&
                    fit_search(&query, &fit.answer, &why);
    const int status = ok ? report(&asked, &fit) : report_failure(&why);
    free(fit.answer.level_min_bytes);
    results_free(&fit.floor);
    return status;
}
