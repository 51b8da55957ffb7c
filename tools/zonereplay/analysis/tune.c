/* A kind of block is hot or cold by its density of use. Where the line lies depends on the
 * board and on what the cache would do with the same bytes, so several lines are replayed. */
#include "zonereplay/analysis/tune.h"

#include <stdlib.h>

#include "zonereplay/analysis/profile.h"

/* Accesses per byte and frame. A kind below the first figure is cold, one from the second up
 * is hot, and the default policy places those between. */
static const struct {
    double cold_below, hot_from;
} lines[] = {{0.002, 0.002}, {0.006, 0.006}, {0.012, 0.012}, {0.025, 0.025}, {0.05, 0.05},
             {0.1, 0.1},     {0.4, 0.4},     {0.006, 0.05},  {0.025, 0.2}};

/* The first candidate has no hints. */
enum { CANDIDATES = 1 + sizeof lines / sizeof lines[0] };

static int compare_kind_pointers(const void *left, const void *right)
{
    return compare_kinds(*(const block_kind *const *)left, *(const block_kind *const *)right);
}

/* Leaves out the kinds that need no hint. `notes` may be NULL. */
static hint_table draw_line(const profile *kinds, size_t line, char **notes)
{
    hint_table table = {allocate(kinds->kinds.count + 1, sizeof(zone_hint)), 0};
    for (size_t i = 0; i < kinds->kinds.count && table.count < HINTS_MAX; ++i) {
        const block_kind *const kind = kinds->kinds.items[i];
        zone_hint hint = kind->key;
        hint.brief = kind_is_brief(kind);
        if (kind->pinned_bytes != 0) {
            const double density = kind_density(kind);
            hint.heat = density < lines[line].cold_below  ? ZONE_HEAT_COLD
                        : density >= lines[line].hot_from ? ZONE_HEAT_HOT
                                                          : ZONE_HEAT_UNKNOWN;
        }
        if (hint.heat != ZONE_HEAT_UNKNOWN || hint.brief) {
            if (notes != NULL) {
                notes[table.count] = copy_text(kind->example);
            }
            table.hints[table.count++] = hint;
        }
    }
    return table;
}

typedef struct score {
    size_t failures;
    double stall;
} score;

static bool is_better(const score *a, const score *b)
{
    return a->failures != b->failures ? a->failures < b->failures : a->stall < b->stall;
}

static bool add_scores(const sim_scope *scope, const sim_config *configs, score *scores,
                       failure *why)
{
    results *const runs = allocate(CANDIDATES, sizeof *runs);
    const bool ok = sim_run(scope, configs, CANDIDATES, runs, why);
    for (size_t i = 0; ok && i < CANDIDATES; ++i) {
        scores[i].failures += !runs[i].fits;
        scores[i].stall += stall_total(&runs[i].stall.low);
        results_free(&runs[i]);
    }
    free(runs);
    return ok;
}

static bool choose_line(const sim_scope *scopes, size_t scope_count, const sim_config *base,
                        const profile *kinds, tuning *out, failure *why)
{
    sim_config *const configs = allocate(CANDIDATES, sizeof *configs);
    hint_table tables[CANDIDATES] = {{NULL, 0}};
    score scores[CANDIDATES] = {{0, 0}};
    for (size_t i = 0; i < CANDIDATES; ++i) {
        if (i > 0) {
            tables[i] = draw_line(kinds, i - 1, NULL);
        }
        configs[i] = (sim_config){.board = base->board,
                                  .allocator = SIM_ZONE,
                                  .hints = tables[i].hints,
                                  .hint_count = tables[i].count,
                                  .upkeep_bytes = base->upkeep_bytes};
    }
    bool ok = true;
    for (size_t i = 0; ok && i < scope_count; ++i) {
        ok = add_scores(&scopes[i], configs, scores, why);
    }
    size_t best = 0;
    for (size_t i = 0; i < CANDIDATES; ++i) {
        best = is_better(&scores[i], &scores[best]) ? i : best;
        hints_free(&tables[i]);
    }
    free(configs);
    *out = (tuning){.fits = scores[best].failures == 0,
                    .fitted_before = scores[0].failures == 0,
                    .stall_before = scores[0].stall,
                    .stall_after = scores[best].stall};
    if (ok && best > 0) {
        out->notes = allocate(kinds->kinds.count + 1, sizeof *out->notes);
        out->table = draw_line(kinds, best - 1, out->notes);
    }
    return ok;
}

bool tune(const sim_scope *scopes, size_t scope_count, const sim_config *base, tuning *out,
          failure *why)
{
    profile kinds = {.index = NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < scope_count; ++i) {
        ok = profile_add(&kinds, &scopes[i], &base->board, why);
    }
    if (kinds.kinds.count > 0) {
        qsort(kinds.kinds.items, kinds.kinds.count, sizeof(block_kind *), compare_kind_pointers);
    }
    ok = ok && choose_line(scopes, scope_count, base, &kinds, out, why);
    profile_free(&kinds);
    return ok;
}

void tuning_free(tuning *result)
{
    for (size_t i = 0; i < result->table.count; ++i) {
        free(result->notes[i]);
    }
    free(result->notes);
    hints_free(&result->table);
}
