#include "zonereplay/analysis/profile.h"

#include <string.h>

/* Prime, so that samples do not fall in step with an animation; short enough to see a screen wipe.
 */
enum { FRAMES_PER_SAMPLE = 13 };

/* Cache cannot follow every frame. It is taken to be placed anew after this many samples. */
enum { SAMPLES_PER_WINDOW = 32 };

/* No trace shows every use. Crediting each block with some keeps small ones out of slow RAM, where
 * they would free little and could cost much. A cached object gets more: which glyph or picture is
 * shown depends most on how the program is used. */
enum { ASSUMED_HEAT = 1, ASSUMED_HEAT_OF_OBJECT = 16 };

/* A call site makes scratch if it allocates once in so many frames, and no sample sees a block. */
enum { FRAMES_PER_SCRATCH = 4 };

typedef struct cache_use {
    double heat;
    uint32_t size;
} cache_use;

typedef struct profiler {
    profile *seen;
    double heat_scale;
    uint32_t first_round;
    uint32_t first_sample;
    size_t first_request;
    ARRAY_OF(size_t) request_of; /* by block id, from 1; 0 if allocated as cache */
    ARRAY_OF(cache_use) window;  /* by block id */
} profiler;

static void note_request(void *context, simulation *sim, const sim_block *block)
{
    profiler *const state = context;
    profile *const seen = state->seen;
    ARRAY_EXTEND(&state->request_of, (size_t)block->id + 1);
    const size_t before_resize = block->was_resized ? state->request_of.items[block->id] : 0;
    state->request_of.items[block->id] = 0;
    if (!is_pinned(block->tag)) {
        return;
    }
    const uint32_t freed = sim_times_freed(sim, block->tag);
    ARRAY_PUSH(&seen->requests,
               (profiled_request){.key = {block->size, block->tag, block->owned, 0, 0},
                                  .round = state->first_round + freed,
                                  .is_reloadable = block->cached,
                                  .follows_freeing = freed > 0,
                                  .before_resize = before_resize,
                                  .site = sim_name(sim, block->site),
                                  .name = sim_name(sim, block->name)});
    seen->rounds = MAX(seen->rounds, state->first_round + freed + 1);
    state->request_of.items[block->id] = seen->requests.count;
}

static int densest_first(const void *a, const void *b)
{
    const cache_use *left = a;
    const cache_use *right = b;
    return COMPARE(right->heat * left->size, left->heat * right->size);
}

/* Lays the cache that was used in the window over the bins. */
static void close_window(profiler *state)
{
    cache_use *const uses = state->window.items;
    size_t count = 0;
    for (size_t id = 0; id < state->window.count; id++) {
        if (uses[id].heat > 0 && uses[id].size > 0) {
            uses[count++] = uses[id];
        }
    }
    if (count > 0) {
        qsort(uses, count, sizeof *uses, densest_first);
    }
    size_t at = 0;
    for (const cache_use *use = uses; count > 0; use++, count--) {
        const size_t end = MIN(at + use->size, (size_t)PROFILE_BINS * PROFILE_BIN_BYTES);
        while (at < end) {
            const size_t bytes = MIN(end - at, PROFILE_BIN_BYTES - at % PROFILE_BIN_BYTES);
            state->seen->cache_heat[at / PROFILE_BIN_BYTES] +=
                use->heat * (double)bytes / use->size;
            at += bytes;
        }
    }
    if (uses != NULL) {
        memset(uses, 0, state->window.count * sizeof *uses);
    }
}

static void sample_block(profiler *state, const sim_block *block)
{
    const size_t number = state->request_of.items[block->id];
    profiled_request *const request = number > 0 ? &state->seen->requests.items[number - 1] : NULL;
    const double heat = block->heat * state->heat_scale;
    if (!is_pinned(block->tag)) {
        state->window.items[block->id].heat += heat;
        state->window.items[block->id].size = block->size;
        if (request != NULL) {
            request->used.cache_bytes += block->size;
        }
    } else if (request != NULL) {
        if (request->end_sample == 0) {
            request->first_sample = state->seen->samples;
        }
        request->end_sample = state->seen->samples + 1;
        request->used.bytes += block->size;
        request->used.heat += heat + (block->cached ? ASSUMED_HEAT_OF_OBJECT : ASSUMED_HEAT);
    }
}

static void sample(profiler *state, simulation *sim)
{
    size_t count = 0;
    const sim_block *const blocks = sim_blocks_by_id(sim, &count);
    ARRAY_EXTEND(&state->window, state->request_of.count);
    for (size_t i = 0; i < count; i++) {
        sample_block(state, &blocks[i]);
    }
    if (++state->seen->samples % SAMPLES_PER_WINDOW == 0) {
        close_window(state);
    }
}

static void sample_frame(void *context, simulation *sim, const frame_record *frame)
{
    /* The first frame holds the start-up, whose work on a block says little of its later use. */
    if (frame->number % FRAMES_PER_SAMPLE == 1) {
        sample(context, sim);
    }
}

static void sample_end(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    (void)tail;
    (void)failed;
    profiler *const state = context;
    if (state->seen->samples == state->first_sample) {
        sample(state, sim);
    }
    close_window(state);
}

/* Samples miss a block that ends in the frame in which it began. If a call site makes such blocks
 * all the time, its peak needs room all the time, and its requests share that and its heat. */
static void add_scratch(const profiler *state, const results *run)
{
    profile *const seen = state->seen;
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < run->objects.count; i++) {
        object_result *const row = &run->objects.items[i];
        if (!row->cached && row->allocations * FRAMES_PER_SCRATCH >= MAX(run->frames, 1)) {
            g_hash_table_insert(rows, (void *)row->site, row);
        }
    }
    for (size_t i = state->first_request; i < seen->requests.count; i++) {
        if (seen->requests.items[i].end_sample != 0) {
            g_hash_table_remove(rows, seen->requests.items[i].site);
        }
    }
    const double samples = seen->samples - state->first_sample;
    for (size_t i = state->first_request; i < seen->requests.count; i++) {
        profiled_request *const request = &seen->requests.items[i];
        const object_result *const row = g_hash_table_lookup(rows, request->site);
        if (row != NULL) {
            const double share = samples / (double)row->allocations;
            const double heat = board_has_caches(&run->board) ? row->line_fills * state->heat_scale
                                                              : (double)row->accesses;
            request->used.heat = share * heat / (double)MAX(run->frames, 1);
            request->used.bytes = share * (double)row->peak_pinned_bytes;
            request->first_sample = state->first_sample;
            request->end_sample = seen->samples;
        }
    }
}

/* A block grows where it lies, so a request that no sample saw is as dense as what it became. */
static void credit_resized(const profiler *state)
{
    profiled_request *const requests = state->seen->requests.items;
    for (size_t i = state->seen->requests.count; i-- > state->first_request;) {
        const profiled_request *const later = &requests[i];
        if (later->before_resize == 0 || requests[later->before_resize - 1].end_sample != 0) {
            continue;
        }
        profiled_request *const earlier = &requests[later->before_resize - 1];
        const double share = (double)earlier->key.size / MAX(later->key.size, 1);
        earlier->used = (usage){share * later->used.heat, share * later->used.bytes, 0};
        earlier->first_sample = later->first_sample;
        earlier->end_sample = later->end_sample;
    }
}

/* Every block is profiled in the last pool, where it would cost most. */
static void keep_last_pool(board *target)
{
    target->pools[0] = target->pools[last_open_pool(target)];
    target->pool_count = 1;
    if (target->pools[0].cache == 0) {
        board_forget_caches(target);
    }
}

bool profile_add(profile *seen, const char *trace, const sim_config *base, failure *why)
{
    profiler state = {.seen = seen,
                      .first_round = seen->rounds,
                      .first_sample = seen->samples,
                      .first_request = seen->requests.count};
    const sim_observer observer = {.context = &state,
                                   .on_place = note_request,
                                   .on_frame = sample_frame,
                                   .on_end = sample_end};
    sim_config config = {.board = base->board,
                         .allocator = SIM_UNBOUNDED,
                         .policy = base->policy,
                         .variant = base->variant,
                         .want_objects = true,
                         .observer = &observer};
    keep_last_pool(&config.board);
    const size_t cache = config.board.pools[0].cache;
    state.heat_scale = cache != 0 ? config.board.caches[cache - 1].line.value : 1;
    g_auto(results) run = {0};
    const bool replayed = sim_run(&(sim_scope){.trace = trace}, &config, 1, &run, why);
    free(state.request_of.items);
    free(state.window.items);
    if (!replayed) {
        return false;
    }
    credit_resized(&state);
    add_scratch(&state, &run);
    seen->has_policy |= strcmp(run.run.policy, sim_policy_name(SIM_POLICY_NONE)) != 0;
    return run.run.has_accesses || fail(why, "%s: has no access counts to learn from", trace);
}

void profile_free(profile *seen)
{
    free(seen->requests.items);
}
