/* zonereplay explain: why a budget fails or stalls, and what to change. */
#include "common/report/report.h"
#include "zonereplay/analysis/explanation.h"
#include "zonereplay/analysis/fit_search.h"
#include "zonereplay/commands/commands.h"

static bool investigate(explanation *found, failure *why)
{
    const request *asked = &found->asked;
    const sim_observer observer = postmortem_observer(&found->heap);
    sim_config config = asked->config;
    config.want_objects = true;
    config.observer = &observer;
    if (!sim_run(&asked->scope, &config, 1, &found->run, why) ||
        !replay_unbounded(&asked->scope, &config, &found->floor, why)) {
        return false;
    }
    found->cost = find_culprits(&found->run);
    return advise(&found->advice, asked, &found->run, &found->floor, why);
}

static int report(const explanation *found)
{
    if (found->asked.json) {
        report_print_json(stdout, explanation_json(found));
    } else {
        explanation_print(found);
    }
    return results_exit_status(&found->run);
}

int explain_command(int argc, char **argv)
{
    static const struct argp_child children[] = {{&request_argp, 0, NULL, 0}, {0}};
    /* Without a parser of its own, argp hands the input to the first child. */
    static const struct argp parser = {
        .args_doc = "[TRACE] POOLS",
        .doc = "Say why a budget fails or stalls, and what to change.\v"
               "Each piece of advice has been replayed, and comes with the command that shows its "
               "gain.",
        .children = children};
    explanation found = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &found.asked);

    failure why;
    const bool ok = request_resolve(&found.asked, &why) && investigate(&found, &why);
    const int status = ok ? report(&found) : report_failure(&why);
    advice_free(&found.advice);
    postmortem_free(&found.heap);
    results_free(&found.floor);
    results_free(&found.run);
    request_free(&found.asked);
    return status;
}
