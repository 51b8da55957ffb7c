#include "zonereplay/analysis/smallest_pools.h"

#include "zonereplay/analysis/fit_search.h"

/* In steps. */
enum { FIRST_STRIDE = 8, STRIDE_MAX = 1024, CONFIRMED = 2 };

/* In steps: `failed` does not fit, and the `fitting` sizes from `fits` on do. */
typedef struct bracket {
    uint64_t step;
    uint64_t failed, fits;
    unsigned fitting;
    uint64_t stride;
    uint64_t tried;
} bracket;

/* 0 when the search is over. */
static uint64_t next_size(const bracket *range)
{
    if (range->fitting == 0) {
        const uint64_t next = range->failed + range->stride;
        return range->stride <= STRIDE_MAX && next * range->step <= BOARD_POOL_SIZE_MAX ? next : 0;
    }
    return range->fits > range->failed + 1 ? (range->failed + range->fits) / 2
           : range->fitting <= CONFIRMED   ? range->fits + range->fitting
                                           : 0;
}

static void learn(bracket *range, bool fits)
{
    const bool is_above = range->fitting > 0 && range->tried > range->fits;
    if (!fits) {
        range->stride = is_above ? 1 : range->fitting == 0 ? 2 * range->stride : range->stride;
        range->failed = range->tried;
        range->fitting = is_above ? 0 : range->fitting;
    } else if (is_above || (range->fitting > 0 && range->tried + 1 == range->fits)) {
        range->fits = MIN(range->fits, range->tried);
        range->fitting++;
    } else {
        range->fits = range->tried;
        range->fitting = 1;
    }
}

bool find_smallest_pools(const sim_scope *scope, const sim_config *base,
                         const pool_search *searches, size_t count, failure *why)
{
    g_autofree bracket *ranges = allocate(count, sizeof *ranges);
    g_autofree sim_config *configs = allocate(count, sizeof *configs);
    g_autofree results *runs = allocate(count, sizeof *runs);
    sim_config single = {
        .policy = base->policy, .upkeep_bytes = base->upkeep_bytes, .skip_accesses = true};
    board_default(&single.board);
    single.board.pointer_size = base->board.pointer_size;
    single.board.malloc_alignment = base->board.malloc_alignment;
    bool ok = board_add_pool(&single.board, BOARD_POOL_SIZE_MIN, why);
    for (size_t i = 0; i < count; i++) {
        const uint64_t step = fit_step_for(searches[i].floor);
        ranges[i] = (bracket){step, searches[i].floor / step, .stride = FIRST_STRIDE};
    }
    for (size_t open = count; ok && open > 0;) {
        open = 0;
        for (size_t i = 0; i < count; i++) {
            ranges[i].tried = next_size(&ranges[i]);
            single.variant = *searches[i].variant;
            single.board.pools[0].size = (uint32_t)(ranges[i].tried * ranges[i].step);
            if (ranges[i].tried != 0) {
                configs[open++] = single;
            }
        }
        ok = open == 0 || sim_run(scope, configs, open, runs, why);
        for (size_t i = 0, run = 0; ok && i < count; i++) {
            if (ranges[i].tried != 0) {
                learn(&ranges[i], runs[run].fits);
                results_free(&runs[run++]);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        *searches[i].answer = ranges[i].fitting > 0 ? ranges[i].fits * ranges[i].step : 0;
    }
    return ok;
}
