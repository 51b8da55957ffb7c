#include "zonereplay/analysis/explanation.h"

#include "zonereplay/analysis/concurrent.h"
#include "zonereplay/analysis/fit_search.h"

typedef struct explanation_job {
    explanation *found;
    sim_scope whole; /* what is never used can be told only from the whole trace */
    results *survey; /* its unbounded replay */
} explanation_job;

static bool replay_run(void *context, failure *why)
{
    explanation *found = ((explanation_job *)context)->found;
    const sim_observer observer = postmortem_observer(&found->heap);
    sim_config observed = *found->config;
    observed.want_objects = true;
    observed.observer = &observer;
    return sim_run(found->scope, &observed, 1, &found->run, why);
}

/* Caches do not bear on it. */
static bool replay_floor(void *context, failure *why)
{
    const explanation_job *self = context;
    explanation *found = self->found;
    sim_config unbounded = *found->config;
    unbounded.allocator = SIM_UNBOUNDED;
    unbounded.want_objects = true;
    board_forget_caches(&unbounded.board);
    return sim_run(&self->whole, &unbounded, 1, self->survey, why) &&
           (self->survey == &found->floor ||
            replay_unbounded(found->scope, &unbounded, &found->floor, why));
}

static bool search_cuts(void *context, failure *why)
{
    const explanation_job *self = context;
    return find_cuts(&self->found->cuts, &self->whole, self->found->config, self->survey, why);
}

static adviser adviser_of(explanation *found)
{
    return (adviser){&found->advice, found->scope, found->config, &found->run, &found->floor};
}

static bool try_changes(void *context, failure *why)
{
    explanation *found = ((explanation_job *)context)->found;
    const adviser self = adviser_of(found);
    return (!foresight_applies(&found->run) ||
            replay_with_foresight(found->scope, found->config, &found->foreseen, why)) &&
           begin_advice(&self, why);
}

bool explain(explanation *found, const sim_scope *scope, const sim_config *config, failure *why)
{
    *found = (explanation){scope, .config = config};
    g_auto(results) apart = {0};
    explanation_job state = {
        found, {.trace = scope->trace}, sim_scope_is_whole(scope) ? &found->floor : &apart};
    if (!run_concurrently(replay_run, replay_floor, &state, why)) {
        return false;
    }
    found->cost = find_culprits(&found->run);
    const adviser self = adviser_of(found);
    return run_concurrently(search_cuts, try_changes, &state, why) &&
           finish_advice(&self, &found->cuts, why);
}

void explanation_free(explanation *found)
{
    advice_free(&found->advice);
    cuts_free(&found->cuts);
    results_free(&found->foreseen);
    results_free(&found->floor);
    results_free(&found->run);
}
