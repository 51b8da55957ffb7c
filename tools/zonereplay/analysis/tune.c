/* A profile ranks the blocks, but cannot say how well cache would use the same bytes, nor where a
 * policy does better. Replays settle both. */
#include "zonereplay/analysis/tune.h"

#include <string.h>

#include "zonereplay/analysis/recipe.h"

/* The first is what the profile says. */
static const double cache_stretches[] = {1, 0.7, 1.5};

/* A hint makes each request of its size or more cost several times as much. */
static const uint32_t least_sizes[] = {256, 1024, 4096};

/* Any change of placement moves the stall by some percent, and differently on another trace. So the
 * profile's own hints need gain little over none, but a variation on them must gain more than luck
 * would give it. */
static const double least_gain = 0.01;
static const double lucky_gain = 0.05;

enum { MOST_CANDIDATES = 10 };

typedef struct candidate {
    hint_table table;
    noted_hint *noted;
    results *runs; /* of each scope; NULL until it is replayed */
    size_t failures;
    const char *misfit;
    double stall;
} candidate;

typedef struct search {
    const sim_scope *scopes;
    size_t scope_count;
    const sim_config *base;
    const ingredients *from;
    candidate tried[MOST_CANDIDATES]; /* the first has no hints */
    size_t count;
    size_t scored;
    size_t best;
} search;

static bool are_equal(const hint_table *a, const hint_table *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->hints, b->hints, a->count * sizeof *a->hints) == 0);
}

static void discard(const search *state, candidate *it)
{
    results_free_all(it->runs, state->scope_count);
    free(it->noted);
    hints_free(&it->table);
}

/* Unless another recipe has given the same table. */
static void propose(search *state, recipe how)
{
    candidate made = {0};
    made.noted = recipe_hints(state->from, &how, &made.table.count);
    made.table.hints = allocate(made.table.count, sizeof *made.table.hints);
    for (size_t i = 0; i < made.table.count; i++) {
        made.table.hints[i] = made.noted[i].hint;
    }
    for (size_t i = 0; i < state->count; i++) {
        if (are_equal(&made.table, &state->tried[i].table)) {
            discard(state, &made);
            return;
        }
    }
    state->tried[state->count++] = made;
}

static void score(candidate *it, const sim_scope *scope, const results *run)
{
    it->failures += !run->fits;
    it->misfit = run->fits ? it->misfit : scope->trace;
    it->stall += stall_total(&run->stall.low);
}

static bool score_proposed(search *state, failure *why)
{
    candidate *const fresh = &state->tried[state->scored];
    const size_t count = state->count - state->scored;
    g_autofree sim_config *configs = allocate(count, sizeof *configs);
    g_autofree results *runs = allocate(count, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        fresh[i].runs = allocate(state->scope_count, sizeof *runs);
        configs[i] = (sim_config){.board = state->base->board,
                                  .allocator = SIM_ZONE,
                                  .policy = state->base->policy,
                                  .variant = state->base->variant,
                                  .hints = fresh[i].table.hints,
                                  .hint_count = fresh[i].table.count,
                                  .upkeep_bytes = state->base->upkeep_bytes};
    }
    for (size_t scope = 0; count > 0 && scope < state->scope_count; scope++) {
        if (!sim_run(&state->scopes[scope], configs, count, runs, why)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            score(&fresh[i], &state->scopes[scope], &runs[i]);
            fresh[i].runs[scope] = runs[i];
        }
    }
    state->scored = state->count;
    return true;
}

/* The stall of a run that fails is only that of its start, so it decides nothing. */
static bool beats(const candidate *a, const candidate *b, double margin)
{
    return a->failures != b->failures ? a->failures < b->failures
                                      : a->failures == 0 && a->stall < b->stall * (1 - margin);
}

static bool judge_proposed(search *state, failure *why)
{
    const size_t first = MAX(state->scored, 1);
    if (!score_proposed(state, why)) {
        return false;
    }
    for (size_t i = first; i < state->count; i++) {
        if (beats(&state->tried[i], &state->tried[state->best], i == 1 ? least_gain : lucky_gain)) {
            state->best = i;
        }
    }
    return true;
}

static bool explore(search *state, failure *why)
{
    /* A policy knows better than a size which blocks are brief. */
    const bool has_policy = state->from->seen->has_policy;
    const unsigned all = HINT_ROUNDS | HINT_LASTING | (has_policy ? 0 : HINT_BRIEF);
    for (size_t i = 0; i < COUNT_OF(cache_stretches); i++) {
        propose(state, (recipe){all, cache_stretches[i], 0});
    }
    if (!has_policy) {
        propose(state, (recipe){all & ~(unsigned)HINT_BRIEF, 1, 0});
        for (size_t i = 0; i < COUNT_OF(least_sizes); i++) {
            propose(state, (recipe){all, 1, least_sizes[i]});
        }
    }
    if (!judge_proposed(state, why)) {
        return false;
    }
    /* If the whole does not help, a part still may. */
    if (state->best == 0) {
        propose(state, (recipe){all & ~(unsigned)HINT_ROUNDS, 1, 0});
        propose(state, (recipe){all & ~(unsigned)HINT_LASTING, 1, 0});
    }
    return judge_proposed(state, why);
}

static tuning take_best(search *state)
{
    const candidate *const none = state->tried;
    candidate *const best = &state->tried[state->best];
    const tuning taken = {.table = best->table,
                          .noted = best->noted,
                          .misfit = best->misfit,
                          .fitted_before = none->failures == 0,
                          .stall_before = none->stall,
                          .stall_after = best->stall,
                          .runs = best != none ? g_steal_pointer(&best->runs) : NULL,
                          .run_count = state->scope_count};
    *best = (candidate){.runs = best->runs};
    return taken;
}

bool tune_from(const profile *seen, const sim_scope *scopes, size_t scope_count,
               const sim_config *base, const results *unhinted, tuning *out, failure *why)
{
    g_auto(ingredients) from = ingredients_of(seen, &base->board);
    search state = {
        .scopes = scopes, .scope_count = scope_count, .base = base, .from = &from, .count = 1};
    for (size_t i = 0; unhinted != NULL && i < scope_count; i++) {
        score(&state.tried[0], &scopes[i], &unhinted[i]);
        state.scored = 1;
    }
    const bool ok = explore(&state, why);
    *out = ok ? take_best(&state) : (tuning){0};
    for (size_t i = 0; i < state.count; i++) {
        discard(&state, &state.tried[i]);
    }
    return ok;
}

bool tune(const sim_scope *scopes, size_t scope_count, const sim_config *base,
          const results *unhinted, tuning *out, failure *why)
{
    g_auto(profile) seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < scope_count; ++i) {
        ok = profile_add(&seen, scopes[i].trace, base, why);
    }
    return ok && tune_from(&seen, scopes, scope_count, base, unhinted, out, why);
}

void tuning_free(tuning *result)
{
    results_free_all(result->runs, result->run_count);
    free(result->noted);
    hints_free(&result->table);
}
