/* A bound is a size that the answer cannot be below. It starts at the peak of pinned bytes, and
 * rises to just above each size that fails. */
#include "zonereplay/analysis/fit_search.h"

#include "common/support/units.h"

enum { STEPS_PER_FLOOR = 128, LEAST_STEP = 16, LEAST_MARGIN = 12, ROUND = 16, STEPS_MAX = 4096 };

enum { LEAST_PROBE = 1024, HOPELESS_MULTIPLE = 64 };

/* Sizes between the steps are tried this far above the answer. */
enum { ODD_SIZES = 32, STEPS_WITH_ODD_SIZES = 6, POOL_GRAIN = 8 };

typedef struct search {
    const fit_query *query;
    fit_answer *answer;
    uint64_t fixed_bytes; /* of the other pools */
    uint64_t bound;       /* in bytes, as are the levels': the answer is at least this */
    uint64_t bottom, end; /* of the steps that have been tried */
    uint64_t largest_refused;
    uint64_t smallest_fitting;
    uint64_t *level_bounds;
    size_t level_count;
} search;

bool replay_unbounded(const sim_scope *scope, const sim_config *config, results *floor,
                      failure *why)
{
    sim_config unbounded = *config;
    unbounded.allocator = SIM_UNBOUNDED;
    unbounded.skip_accesses = true;
    unbounded.observer = NULL;
    return sim_run(scope, &unbounded, 1, floor, why);
}

uint64_t power_of_two_below(uint64_t value, uint64_t least)
{
    while (least <= value / 2) {
        least *= 2;
    }
    return least;
}

static uint64_t less_fixed(const search *state, uint64_t total)
{
    return total > state->fixed_bytes ? total - state->fixed_bytes : 0;
}

static uint64_t round_up(uint64_t bytes, uint64_t step)
{
    return (bytes + step - 1) / step * step;
}

static uint64_t within_pool_limit(const search *state, uint64_t bytes)
{
    const uint64_t step = state->answer->step;
    return bytes < BOARD_POOL_SIZE_MAX ? round_up(bytes, step) : BOARD_POOL_SIZE_MAX / step * step;
}

static void learn(search *state, uint64_t size, const results *run)
{
    raise_to(&state->answer->largest_tried, size);
    state->answer->replays++;
    if (!run->fits) {
        raise_to(&state->bound, size + 1);
        raise_to(&state->largest_refused, run->failure.size);
        raise_to(&state->bound, run->failure.cause == ZONE_TOO_LARGE ? run->failure.size : 0);
    } else {
        state->smallest_fitting = MIN(state->smallest_fitting, size);
    }
    for (size_t level = 1; level < state->level_count && level < run->levels.count; level++) {
        if (run->levels.items[level].failed) {
            raise_to(&state->level_bounds[level], size + 1);
        }
    }
}

static bool try_sizes(search *state, const uint64_t *sizes, size_t count, failure *why)
{
    g_autofree sim_config *configs = allocate(count, sizeof *configs);
    g_autofree results *runs = allocate(count, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        configs[i] = *state->query->config;
        configs[i].board.pools[configs[i].board.pool_count - 1].size = (uint32_t)sizes[i];
        configs[i].skip_accesses = configs[i].fit_only = true;
        configs[i].want_objects = false;
        configs[i].keep_going = state->level_count > 1;
        configs[i].observer = NULL;
    }
    sim_scope scope = *state->query->scope;
    scope.is_checked = true; /* by the replay of the floor */
    const bool ok = sim_run(&scope, configs, count, runs, why);
    for (size_t i = 0; ok && i < count; i++) {
        learn(state, sizes[i], &runs[i]);
        results_free(&runs[i]);
    }
    return ok;
}

/* Tries the steps from `low` to below `*high`, or as many as a round holds, and says how far. */
static bool try_steps(search *state, uint64_t low, uint64_t *high, failure *why)
{
    uint64_t sizes[2 * ROUND];
    size_t count = 0;
    for (; low < *high && count < COUNT_OF(sizes); low += state->answer->step) {
        sizes[count++] = low;
    }
    *high = low;
    return try_sizes(state, sizes, count, why);
}

/* Tries ever larger multiples of the bound, until one fits or it is hopeless. */
static bool probe(search *state, failure *why)
{
    static const double multiples[] = {1.125, 1.25, 1.5, 2};
    uint64_t base = MAX(state->bound + state->fixed_bytes, LEAST_PROBE);
    const uint64_t first_base = base;
    uint64_t hopeless = 0;
    uint64_t sizes[COUNT_OF(multiples)];
    do {
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            sizes[i] = within_pool_limit(
                state, less_fixed(state, (uint64_t)((double)base * multiples[i])));
        }
        if (!try_sizes(state, sizes, COUNT_OF(sizes), why)) {
            return false;
        }
        base = MAX(2 * base, MIN(state->largest_refused, state->bound));
        hopeless =
            within_pool_limit(state, HOPELESS_MULTIPLE * MAX(first_base, state->largest_refused));
    } while (state->bound > state->answer->largest_tried &&
             state->answer->largest_tried < hopeless);
    return true;
}

/* The more an allocator wastes, the farther apart its failures lie. */
static uint64_t wanted_top(const search *state)
{
    const uint64_t floor = less_fixed(state, state->query->floor->peak_pinned_bytes);
    const uint64_t margin = MAX(LEAST_MARGIN * state->answer->step, (state->bound - floor) / 2);
    return within_pool_limit(state, MAX(state->bound + margin, state->query->up_to));
}

static uint64_t lowest_bound(const search *state)
{
    uint64_t lowest = state->bound;
    for (size_t level = 1; level < state->level_count; level++) {
        if (state->query->floor->levels.items[level].peak_pinned_bytes > 0 &&
            state->level_bounds[level] < lowest) {
            lowest = state->level_bounds[level];
        }
    }
    return round_up(lowest, state->answer->step);
}

/* Grows the range of steps tried upwards, then downwards until every level has failed. */
static bool scan(search *state, failure *why)
{
    const uint64_t step = state->answer->step;
    while (state->end <= wanted_top(state) || state->bottom > lowest_bound(state)) {
        const bool upwards = state->end <= wanted_top(state);
        uint64_t low = state->end;
        uint64_t high = wanted_top(state) + step;
        if (((upwards ? high : state->end) - state->bottom) / step > STEPS_MAX) {
            return fail(why, "that takes more than %d replays in steps of %s; give a larger --step",
                        STEPS_MAX, format_size(step).text);
        }
        if (!upwards) {
            high = state->bottom;
            low = state->bottom = high - MIN(high - lowest_bound(state), ROUND * step);
        }
        if (!try_steps(state, low, &high, why)) {
            return false;
        }
        raise_to(&state->end, high);
    }
    state->answer->every_step_to = state->end - step;
    return true;
}

/* Several pools make a puzzle of where large blocks go, and a size that fitted below one that
 * failed shows the same of one pool. */
static bool may_fail_between_steps(const search *state)
{
    return state->answer->step > POOL_GRAIN &&
           (state->fixed_bytes > 0 || state->smallest_fitting < state->bound);
}

/* Evenly spread, and none of them a step. */
static bool try_odd_sizes(search *state, failure *why)
{
    const uint64_t step = state->answer->step;
    uint64_t sizes[ODD_SIZES];
    for (size_t i = 0; i < ODD_SIZES; i++) {
        const uint64_t above = (2 * i + 1) * STEPS_WITH_ODD_SIZES * step / (2ULL * ODD_SIZES);
        sizes[i] = MIN(round_up(state->bound, step) + above, BOARD_POOL_SIZE_MAX);
    }
    state->answer->odd_sizes += ODD_SIZES;
    return try_sizes(state, sizes, ODD_SIZES, why);
}

static bool scan_until_nothing_fails(search *state, failure *why)
{
    uint64_t checked = 0;
    state->bottom = state->end = round_up(state->bound, state->answer->step);
    do {
        if (!scan(state, why)) {
            return false;
        }
        checked = state->bound;
        if (may_fail_between_steps(state) && !try_odd_sizes(state, why)) {
            return false;
        }
    } while (state->bound != checked);
    return true;
}

static uint64_t answer_from(const search *state, uint64_t bound)
{
    return bound > state->answer->largest_tried ? FIT_NEVER : round_up(bound, state->answer->step);
}

uint64_t fit_step_for(uint64_t bytes)
{
    return power_of_two_below(bytes / STEPS_PER_FLOOR, LEAST_STEP);
}

static uint64_t step_for(const fit_query *query, uint64_t bytes)
{
    return query->step > 0 ? query->step : fit_step_for(bytes);
}

bool fit_search(const fit_query *query, fit_answer *answer, failure *why)
{
    const board *target = &query->config->board;
    const results *floor = query->floor;
    search state = {.query = query,
                    .answer = answer,
                    .fixed_bytes = pool_bytes(target) - target->pools[target->pool_count - 1].size,
                    .smallest_fitting = UINT64_MAX,
                    .level_count = query->per_level ? floor->levels.count : 0};
    *answer = (fit_answer){.step = step_for(query, floor->peak_pinned_bytes)};
    state.bound = less_fixed(&state, floor->peak_pinned_bytes);
    raise_to(&state.bound, query->above > 0 ? query->above + 1 : 0);
    state.level_bounds = answer->level_min_bytes =
        allocate(state.level_count + 1, sizeof(uint64_t));
    for (size_t level = 0; level < state.level_count; level++) {
        state.level_bounds[level] =
            less_fixed(&state, floor->levels.items[level].peak_pinned_bytes);
    }

    bool ok = probe(&state, why);
    const bool some_size_fits = state.bound <= answer->largest_tried;
    if (ok && some_size_fits) {
        if (query->step == 0 && state.bound > 2 * floor->peak_pinned_bytes) {
            answer->step = step_for(query, state.bound);
        }
        ok = scan_until_nothing_fails(&state, why);
    }
    answer->min_bytes = answer_from(&state, state.bound);
    for (size_t level = 0; level < state.level_count; level++) {
        state.level_bounds[level] =
            some_size_fits ? answer_from(&state, state.level_bounds[level]) : FIT_NEVER;
    }
    return ok;
}
