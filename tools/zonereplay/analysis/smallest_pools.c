#include "zonereplay/analysis/smallest_pools.h"

#include "zonereplay/analysis/fit_search.h"

/* A tight pool rereads so much that one replay can outlast all the others of its round, so each
 * variant tries a pair of sizes, for two cores. The rest are in steps. */
enum { PAIR = 2, FIRST_STRIDE = 8, STRIDE_MAX = 1024, CONFIRMED = 2 };

/* In steps. */
typedef struct bracket {
    uint64_t step, stride;
    uint64_t failed; /* the largest size that does not fit */
    ARRAY_OF(uint64_t) fitting;
    uint64_t tried[PAIR];
    size_t tried_count;
} bracket;

/* The least size above `size` that is known to fit; 0 if there is none. */
static uint64_t fits_above(const bracket *range, uint64_t size)
{
    uint64_t least = 0;
    for (size_t i = 0; i < range->fitting.count; i++) {
        const uint64_t fits = range->fitting.items[i];
        least = fits > size && (least == 0 || fits < least) ? fits : least;
    }
    return least;
}

static void try_size(bracket *range, uint64_t size)
{
    const bool is_new = size > range->failed && fits_above(range, size - 1) != size &&
                        (range->tried_count == 0 || range->tried[0] != size);
    if (is_new && range->tried_count < PAIR && size * range->step <= BOARD_POOL_SIZE_MAX) {
        range->tried[range->tried_count++] = size;
    }
}

/* None when the search is over. */
static void choose_sizes(bracket *range)
{
    const uint64_t fits = fits_above(range, range->failed);
    range->tried_count = 0;
    if (fits == 0 && range->stride <= STRIDE_MAX) {
        try_size(range, range->failed + range->stride);
        try_size(range, range->failed + 3 * range->stride);
        range->stride *= 4;
    } else if (fits != 0) {
        const uint64_t third = (fits - range->failed + 1) / 3;
        try_size(range, range->failed + third);
        try_size(range, fits - third);
        for (uint64_t size = fits + 1; size <= fits + CONFIRMED; size++) {
            try_size(range, size);
        }
    }
}

bool find_smallest_pools(const sim_scope *scope, const sim_config *base,
                         const pool_search *searches, size_t count, failure *why)
{
    g_autofree bracket *ranges = allocate(count, sizeof *ranges);
    g_autofree sim_config *configs = allocate(PAIR * count, sizeof *configs);
    g_autofree results *runs = allocate(PAIR * count, sizeof *runs);
    sim_config single = {
        .policy = base->policy, .upkeep_bytes = base->upkeep_bytes, .skip_accesses = true};
    board_default(&single.board);
    single.board.pointer_size = base->board.pointer_size;
    single.board.malloc_alignment = base->board.malloc_alignment;
    bool ok = board_add_pool(&single.board, BOARD_POOL_SIZE_MIN, why);
    for (size_t i = 0; i < count; i++) {
        const uint64_t step = fit_step_for(searches[i].floor);
        ranges[i] = (bracket){step, FIRST_STRIDE, .failed = searches[i].floor / step};
    }
    for (size_t open = count; ok && open > 0;) {
        open = 0;
        for (size_t i = 0; i < count; i++) {
            choose_sizes(&ranges[i]);
            single.variant = *searches[i].variant;
            for (size_t k = 0; k < ranges[i].tried_count; k++) {
                single.board.pools[0].size = (uint32_t)(ranges[i].tried[k] * ranges[i].step);
                configs[open++] = single;
            }
        }
        ok = open == 0 || sim_run(scope, configs, open, runs, why);
        results *run = runs;
        for (bracket *range = ranges; ok && range < ranges + count; range++) {
            for (size_t k = 0; k < range->tried_count; k++, run++) {
                if (run->fits) {
                    ARRAY_PUSH(&range->fitting, range->tried[k]);
                } else {
                    raise_to(&range->failed, range->tried[k]);
                }
                results_free(run);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        *searches[i].answer = fits_above(&ranges[i], ranges[i].failed) * ranges[i].step;
        free(ranges[i].fitting.items);
    }
    return ok;
}
