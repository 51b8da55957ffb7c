#include "zonereplay/analysis/explanation.h"

#include "zonereplay/analysis/fit_search.h"

/* What is never used can be told only from the whole trace. Caches do not bear on it. */
static bool find_floor_and_cuts(explanation *found, failure *why)
{
    const sim_scope *scope = found->scope;
    const sim_scope whole = {.trace = scope->trace};
    const bool is_whole = scope->level == NULL && scope->first_frame == 0 &&
                          scope->frame_count == 0 && scope->repeats <= 1;
    sim_config unbounded = *found->config;
    unbounded.allocator = SIM_UNBOUNDED;
    unbounded.want_objects = true;
    board_forget_caches(&unbounded.board);
    g_auto(results) apart = {0};
    results *survey = is_whole ? &found->floor : &apart;
    return sim_run(&whole, &unbounded, 1, survey, why) &&
           (is_whole || replay_unbounded(scope, &unbounded, &found->floor, why)) &&
           find_cuts(&found->cuts, &whole, found->config, survey, why);
}

bool explain(explanation *found, const sim_scope *scope, const sim_config *config, failure *why)
{
    *found = (explanation){scope, .config = config};
    const sim_observer observer = postmortem_observer(&found->heap);
    sim_config observed = *config;
    observed.want_objects = true;
    observed.observer = &observer;
    if (!sim_run(scope, &observed, 1, &found->run, why) || !find_floor_and_cuts(found, why) ||
        (foresight_applies(&found->run) &&
         !replay_with_foresight(scope, config, &found->foreseen, why))) {
        return false;
    }
    found->cost = find_culprits(&found->run);
    return advise(&found->advice, scope, config, &found->run, &found->floor, &found->cuts, why);
}

void explanation_free(explanation *found)
{
    advice_free(&found->advice);
    cuts_free(&found->cuts);
    results_free(&found->foreseen);
    results_free(&found->floor);
    results_free(&found->run);
}
