#include "zonereplay/analysis/smallest_pools.h"

#include "zonereplay/analysis/fit_search.h"

/* A tight pool rereads so much that one replay can outlast all the others of its round, so each
 * variant tries a pair of sizes, for two cores. The rest are in steps. */
enum { PAIR = 2, FIRST_STRIDE = 8, STRIDE_MAX = 1024, CONFIRMED = 2 };

/* A replay that fills more than this becomes a sketch: for each frame, and for each first fill. */
enum { EXACT_FILLS_A_FRAME = 2, EXACT_FILLS_AN_OBJECT = 4 };

/* Sizes are in steps. */
typedef struct trial {
    uint64_t size;
    bool fits, is_sketch;
} trial;

typedef struct bracket {
    uint64_t step, stride;
    ARRAY_OF(trial) trials; /* the first is the floor, which fails */
    bool may_sketch;
    uint64_t next[PAIR];
    size_t next_count;
} bracket;

static trial largest_failure(const bracket *range)
{
    trial largest = range->trials.items[0];
    for (size_t i = 1; i < range->trials.count; i++) {
        const trial *it = &range->trials.items[i];
        largest = !it->fits && it->size > largest.size ? *it : largest;
    }
    return largest;
}

/* Of size 0 if none above `size` is known to fit. */
static trial least_fit_above(const bracket *range, uint64_t size)
{
    trial least = {0};
    for (size_t i = 0; i < range->trials.count; i++) {
        const trial *it = &range->trials.items[i];
        least = it->fits && it->size > size && (!least.fits || it->size < least.size) ? *it : least;
    }
    return least;
}

static void try_size(bracket *range, uint64_t size)
{
    const bool is_new = size > largest_failure(range).size &&
                        least_fit_above(range, size - 1).size != size &&
                        (range->next_count == 0 || range->next[0] != size);
    if (is_new && range->next_count < PAIR && size * range->step <= BOARD_POOL_SIZE_MAX) {
        range->next[range->next_count++] = size;
    }
}

static void narrow(bracket *range, uint64_t failed, uint64_t fits)
{
    if (fits == 0 && range->stride <= STRIDE_MAX) {
        try_size(range, failed + range->stride);
        try_size(range, failed + 3 * range->stride);
        range->stride *= 4;
    } else if (fits != 0) {
        const uint64_t third = (fits - failed + 1) / 3;
        try_size(range, failed + third);
        try_size(range, fits - third);
        for (uint64_t size = fits + 1; size <= fits + CONFIRMED; size++) {
            try_size(range, size);
        }
    }
}

/* None when the search is over. Returns whether they may be sketched. */
static bool choose_sizes(bracket *range)
{
    const trial failed = largest_failure(range);
    const trial fits = least_fit_above(range, failed.size);
    range->next_count = 0;
    narrow(range, failed.size, fits.size);
    if (range->next_count > 0) {
        return range->may_sketch;
    }
    if (fits.is_sketch) {
        range->next[range->next_count++] = fits.size;
    }
    if (failed.is_sketch) {
        range->next[range->next_count++] = failed.size;
    }
    return false;
}

/* Sketches that miss a failure may miss it at many sizes, so full replays go on from there. */
static void forget_sketches(bracket *range)
{
    size_t kept = 0;
    for (size_t i = 0; i < range->trials.count; i++) {
        if (!range->trials.items[i].is_sketch) {
            range->trials.items[kept++] = range->trials.items[i];
        }
    }
    range->trials.count = kept;
    range->may_sketch = false;
    range->stride = 1;
}

static void learn(bracket *range, trial outcome)
{
    for (trial *it = range->trials.items; it < range->trials.items + range->trials.count; it++) {
        if (it->size == outcome.size) {
            const bool missed_failure = it->fits && !outcome.fits;
            *it = outcome;
            if (missed_failure) {
                forget_sketches(range);
            }
            return;
        }
    }
    ARRAY_PUSH(&range->trials, outcome);
}

static bool play_round(const sim_scope *scope, const sim_config *configs, size_t config_count,
                       bracket *ranges, failure *why)
{
    g_autofree results *runs = allocate(config_count, sizeof *runs);
    sim_scope surveyed = *scope;
    surveyed.is_checked = true;
    if (!sim_run(&surveyed, configs, config_count, runs, why)) {
        return false;
    }
    for (size_t i = 0; i < config_count; ranges++) {
        for (size_t k = 0; k < ranges->next_count; k++, i++) {
            learn(ranges, (trial){ranges->next[k], runs[i].fits, runs[i].was_sketched});
            results_free(&runs[i]);
        }
    }
    return true;
}

bool find_smallest_pools(const sim_scope *scope, const sim_config *base, const results *survey,
                         const pool_search *searches, size_t count, failure *why)
{
    g_autofree bracket *ranges = allocate(count, sizeof *ranges);
    g_autofree sim_config *configs = allocate(PAIR * count, sizeof *configs);
    const uint64_t exact_fills =
        EXACT_FILLS_A_FRAME * survey->frames +
        EXACT_FILLS_AN_OBJECT * (survey->total.loads + survey->total.rebuilds);
    sim_config single = {.policy = base->policy,
                         .upkeep_bytes = base->upkeep_bytes,
                         .skip_accesses = true,
                         .fit_only = true};
    board_default(&single.board);
    single.board.pointer_size = base->board.pointer_size;
    single.board.malloc_alignment = base->board.malloc_alignment;
    bool ok = board_add_pool(&single.board, BOARD_POOL_SIZE_MIN, why);
    for (size_t i = 0; i < count; i++) {
        const uint64_t step = fit_step_for(searches[i].floor);
        ranges[i] = (bracket){step, FIRST_STRIDE, .may_sketch = true};
        ARRAY_PUSH(&ranges[i].trials, (trial){.size = searches[i].floor / step});
    }
    for (size_t open = count; ok && open > 0;) {
        open = 0;
        for (size_t i = 0; i < count; i++) {
            single.exact_fills = choose_sizes(&ranges[i]) ? exact_fills : 0;
            single.variant = *searches[i].variant;
            for (size_t k = 0; k < ranges[i].next_count; k++) {
                single.board.pools[0].size = (uint32_t)(ranges[i].next[k] * ranges[i].step);
                configs[open++] = single;
            }
        }
        ok = open == 0 || play_round(scope, configs, open, ranges, why);
    }
    for (size_t i = 0; i < count; i++) {
        *searches[i].answer =
            least_fit_above(&ranges[i], largest_failure(&ranges[i]).size).size * ranges[i].step;
        free(ranges[i].trials.items);
    }
    return ok;
}
