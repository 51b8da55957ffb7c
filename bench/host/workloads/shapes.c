/* Amounts are in units of the machine's RAM, so that a shape presses as hard on any machine. */
#include "shapes.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "random.h"

enum { K = 1024, ASSET_MIN = 8 };

/* A run uses this many times RAM: enough that the first fill hides no steady thrashing. */
enum { TURNOVERS = 50, TINY_TURNOVERS = 12 };

typedef enum size_law { SIZES_SIMILAR, SIZES_UNIFORM, SIZES_SKEWED, SIZE_LAWS } size_law;

typedef struct generator {
    workload work;
    uint64_t random;
    size_law law;
    double mean_size;
    size_t asset_capacity;
    size_t use_capacity;
    uint64_t used_bytes;
    uint64_t wanted_bytes;
} generator;

/* Assets with consecutive indexes. */
typedef struct asset_set {
    size_t first;
    size_t count;
} asset_set;

/* Sizes are drawn independently of rank, so popularity says nothing of size. */
typedef struct zipf_set {
    asset_set assets;
    double *cumulative; /* the weight of each asset and of all before it */
} zipf_set;

static double between(generator *state, double low, double high)
{
    return random_between(&state->random, low, high);
}

static double log_between(generator *state, double low, double high)
{
    return random_log_between(&state->random, low, high);
}

static size_t of_ram(const generator *state, double share)
{
    return (size_t)(share * (double)state->work.ram);
}

static size_t random_size(generator *state)
{
    /* Each has a mean of about 1. */
    const double scale = state->law == SIZES_SIMILAR   ? between(state, 0.9, 1.1)
                         : state->law == SIZES_UNIFORM ? between(state, 0, 2)
                                                       : log_between(state, 1.0 / 16, 4.3);
    return (size_t)fmax(scale * state->mean_size, ASSET_MIN);
}

static void append(uint32_t **array, size_t *count, size_t *capacity, size_t value)
{
    if (*count == *capacity) {
        *capacity = 2 * *capacity + K;
        *array = checked(realloc(*array, *capacity * sizeof **array));
    }
    (*array)[(*count)++] = (uint32_t)value;
}

static size_t add_asset(generator *state, size_t size)
{
    append(&state->work.sizes, &state->work.asset_count, &state->asset_capacity, size);
    return state->work.asset_count - 1;
}

/* The last asset is cut to fit, as a scan must stay on its side of the size of RAM. */
static asset_set add_set(generator *state, double share)
{
    asset_set set = {.first = state->work.asset_count};
    size_t left = of_ram(state, share);
    do {
        const size_t drawn = random_size(state);
        const size_t size = drawn + ASSET_MIN > left ? left : drawn;
        add_asset(state, size);
        set.count++;
        left -= size;
    } while (left > 0);
    return set;
}

static void use(generator *state, size_t asset)
{
    append(&state->work.uses, &state->work.use_count, &state->use_capacity, asset);
    state->used_bytes += state->work.sizes[asset];
}

static void use_any(generator *state, asset_set set)
{
    use(state, set.first + random_below(&state->random, set.count));
}

static void use_all(generator *state, asset_set set)
{
    for (size_t i = 0; i < set.count; i++) {
        use(state, set.first + i);
    }
}

static bool unfinished(const generator *state)
{
    return state->used_bytes < state->wanted_bytes;
}

static zipf_set add_zipf_set(generator *state, double share, double exponent)
{
    zipf_set set = {.assets = add_set(state, share)};
    set.cumulative = checked(calloc(set.assets.count, sizeof *set.cumulative));
    double sum = 0;
    for (size_t i = 0; i < set.assets.count; i++) {
        sum += pow((double)(i + 1), -exponent);
        set.cumulative[i] = sum;
    }
    return set;
}

static void use_by_rank(generator *state, const zipf_set *set)
{
    size_t low = 0;
    size_t high = set->assets.count - 1;
    const double point = between(state, 0, set->cumulative[high]);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (set->cumulative[middle] <= point) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    use(state, set->assets.first + low);
}

static void zipf(generator *state, double exponent)
{
    const zipf_set set = add_zipf_set(state, log_between(state, 2, 8), exponent);
    while (unfinished(state)) {
        use_by_rank(state, &set);
    }
    free(set.cumulative);
}

/* Assets that are used once, beside a hot set of `hot_share` of RAM, if that is not 0. */
static void stream(generator *state, double hot_share)
{
    const asset_set hot = hot_share > 0 ? add_set(state, hot_share) : (asset_set){0};
    const double hot_chance = hot_share > 0 ? between(state, 0.5, 0.9) : 0;
    while (unfinished(state)) {
        if (between(state, 0, 1) < hot_chance) {
            use_any(state, hot);
        } else {
            use(state, add_asset(state, random_size(state)));
        }
    }
}

static void play_phase(generator *state, asset_set set)
{
    const size_t uses = (size_t)(log_between(state, 3, 16) * (double)set.count);
    for (size_t i = 0; i < uses; i++) {
        use_any(state, set);
    }
}

static void fresh_phases(generator *state, double share)
{
    while (unfinished(state)) {
        play_phase(state, add_set(state, share));
    }
}

static void returning_phases(generator *state, double share)
{
    enum { PHASES_MIN = 3, PHASES_MAX = 6 };
    asset_set sets[PHASES_MAX] = {{0}};
    const size_t count = PHASES_MIN + random_below(&state->random, PHASES_MAX - PHASES_MIN + 1);
    for (size_t i = 0; i < count; i++) {
        sets[i] = add_set(state, share);
    }
    size_t phase = 0;
    while (unfinished(state)) {
        play_phase(state, sets[phase]);
        phase += 1 + random_below(&state->random, count - 1);
        phase -= phase >= count ? count : 0;
    }
}

/* Slides by `step` of the window's bytes, keeping it within `bytes`. */
static void slide(generator *state, asset_set *window, size_t bytes, double step)
{
    for (size_t added = 0; (double)added < step * (double)bytes; window->count++) {
        const size_t size = random_size(state);
        add_asset(state, size);
        added += size;
    }
    size_t total = 0;
    for (size_t i = 0; i < window->count; i++) {
        total += state->work.sizes[window->first + i];
    }
    for (; total > bytes; window->count--) {
        total -= state->work.sizes[window->first++];
    }
}

static void sample(generator *state, asset_set set)
{
    for (size_t i = 0; i < set.count; i++) {
        use_any(state, set);
    }
}

static void sliding_window(generator *state, double share, void (*visit)(generator *, asset_set))
{
    asset_set window = add_set(state, share);
    const double step = log_between(state, 0.02, 0.25);
    while (unfinished(state)) {
        visit(state, window);
        slide(state, &window, of_ram(state, share), step);
    }
}

static void scanned_window(generator *state, double share)
{
    sliding_window(state, share, use_all);
}

static void sampled_window(generator *state, double share)
{
    sliding_window(state, share, sample);
}

static void scan(generator *state, double share)
{
    const asset_set set = add_set(state, share);
    while (unfinished(state)) {
        use_all(state, set);
    }
}

static void tiny(generator *state, double exponent)
{
    state->mean_size = log_between(state, 32, 128);
    state->wanted_bytes = of_ram(state, TINY_TURNOVERS);
    zipf(state, exponent);
}

/* A huge asset takes at most a quarter of RAM, so that it and its scratch block fit however the
 * pools are split and wherever it is put: no refusal is excusable. */
static void huge(generator *state, double exponent)
{
    const zipf_set small = add_zipf_set(state, log_between(state, 0.5, 3), exponent);
    const asset_set large = {state->work.asset_count, 3 + random_below(&state->random, 6)};
    for (size_t i = 0; i < large.count; i++) {
        add_asset(state, of_ram(state, log_between(state, 1.0 / 12, 0.25)));
    }
    const double small_bytes_between = (double)of_ram(state, log_between(state, 0.15, 2));
    while (unfinished(state)) {
        if (between(state, 0, small_bytes_between) < state->mean_size) {
            use_any(state, large);
        } else {
            use_by_rank(state, &small);
        }
    }
    free(small.cumulative);
}

typedef struct shape {
    const char *name;
    void (*generate)(generator *state, double parameter);
    double low, high; /* of the parameter: an exponent, or a share of RAM */
} shape;

static const shape shapes[] = {
    {"zipf-flat", zipf, 0.5, 0.75},
    {"zipf", zipf, 0.8, 1.05},
    {"zipf-steep", zipf, 1.1, 1.4},
    {"stream", stream, 0, 0},
    {"stream-hot", stream, 0.2, 0.7},
    {"phases-fresh", fresh_phases, 0.4, 0.9},
    {"phases-returning", returning_phases, 0.3, 0.8},
    {"window-scanned", scanned_window, 0.4, 0.9},
    {"window-sampled", sampled_window, 0.4, 0.9},
    {"scan-90", scan, 0.89, 0.91},
    {"scan-95", scan, 0.94, 0.96},
    {"scan-105", scan, 1.04, 1.06},
    {"scan-125", scan, 1.2, 1.3},
    {"tiny", tiny, 0.7, 1.1},
    {"huge", huge, 0.7, 1.1},
};

size_t shape_count(void)
{
    return sizeof shapes / sizeof *shapes;
}

const char *shape_name(size_t index)
{
    return shapes[index].name;
}

/* Mixes in the name, not the index, so that adding a shape changes no other. */
static uint64_t first_state(const char *name, uint64_t seed)
{
    for (; *name; name++) {
        seed = (seed ^ (unsigned char)*name) * 0x100000001b3U;
    }
    return seed;
}

workload workload_generate(size_t shape_index, uint64_t seed)
{
    const shape *chosen = &shapes[shape_index];
    generator state = {.random = first_state(chosen->name, seed)};
    workload *work = &state.work;

    work->ram = (size_t)log_between(&state, 256, 2048) * K;
    work->fast_bytes = of_ram(&state, between(&state, 0.1, 0.6)) / K * K;
    work->scratch_share = log_between(&state, 1.0 / 32, 0.5);
    state.law = (size_law)random_below(&state.random, SIZE_LAWS);
    state.mean_size = log_between(&state, 512, (double)work->ram / 64);
    state.wanted_bytes = of_ram(&state, TURNOVERS);
    const double frame_bytes = (double)of_ram(&state, log_between(&state, 1.0 / 32, 1));

    chosen->generate(&state, between(&state, chosen->low, chosen->high));
    work->uses_per_frame =
        (size_t)ceil(frame_bytes * (double)work->use_count / (double)state.used_bytes);
    return *work;
}

void workload_free(workload *work)
{
    free(work->sizes);
    free(work->uses);
}
