#include "zonereplay/analysis/profile.h"

#include "common/hints/hints.h"

/* Prime, so that samples do not fall in step with an animation; short enough to see a screen wipe.
 */
enum { FRAMES_PER_SAMPLE = 13 };

/* No trace shows every use. Crediting each block with a few keeps small ones out of slow RAM,
 * where they would free little and could cost much. */
enum { ASSUMED_ACCESSES = 16 };

typedef struct profiler {
    profile *kinds;
    ARRAY_OF(block_kind *) kind_of; /* by block id; NULL if allocated as cache */
} profiler;

profile profile_create(void)
{
    return (profile){g_ptr_array_new_with_free_func(g_free), g_tree_new(compare_hints)};
}

static block_kind *find_kind(profile *kinds, const simulation *sim, const sim_block *block)
{
    const block_kind wanted = {.key = {block->size, block->tag, block->owned, 0, 0}};
    block_kind *kind = g_tree_lookup(kinds->in_order, &wanted);
    if (kind == NULL) {
        kind = g_memdup2(&wanted, sizeof wanted);
        kind->example = sim_name(sim, block->name ? block->name : block->site);
        g_ptr_array_add(kinds->owned, kind);
        g_tree_insert(kinds->in_order, kind, kind);
    }
    return kind;
}

static void note_request(void *context, simulation *sim, const sim_block *block)
{
    profiler *const state = context;
    const bool hintable = block->tag < ZONE_TAG_PURGE_LEVEL && block->size != 0;
    ARRAY_EXTEND(&state->kind_of, (size_t)block->id + 1);
    state->kind_of.items[block->id] = hintable ? find_kind(state->kinds, sim, block) : NULL;
}

static void sample_frame(void *context, simulation *sim, const frame_record *frame)
{
    const profiler *const state = context;
    /* The first frame holds the start-up, whose work on a block says little of its later use. */
    if (frame->number % FRAMES_PER_SAMPLE != 1) {
        return;
    }
    size_t count = 0;
    const sim_block *const blocks = sim_blocks(sim, &count);
    for (const sim_block *block = blocks; block != blocks + count; ++block) {
        block_kind *const kind = state->kind_of.items[block->id];
        if (kind != NULL) {
            kind->held_bytes += block->size;
            if (block->tag < ZONE_TAG_PURGE_LEVEL) {
                kind->pinned_bytes += block->size;
                kind->accesses += block->frame_accesses + ASSUMED_ACCESSES;
            }
        }
    }
}

bool profile_add(profile *kinds, const sim_scope *scope, const board *target, failure *why)
{
    profiler state = {.kinds = kinds};
    const sim_observer observer = {
        .context = &state, .on_place = note_request, .on_frame = sample_frame};
    const sim_config config = {.board = *target, .allocator = SIM_UNBOUNDED, .observer = &observer};
    results run;
    bool ok = sim_run(scope, &config, 1, &run, why);
    if (ok) {
        if (!run.run.has_accesses) {
            ok = fail(why, "%s: has no access counts to learn from", scope->trace);
        }
        results_free(&run);
    }
    free(state.kind_of.items);
    return ok;
}

double kind_density(const block_kind *kind)
{
    return kind->pinned_bytes ? (double)kind->accesses / (double)kind->pinned_bytes : 0;
}

bool kind_is_brief(const block_kind *kind)
{
    return kind->key.owned && kind->held_bytes != 0 && kind->pinned_bytes == 0;
}

void profile_free(profile *kinds)
{
    g_tree_destroy(kinds->in_order);
    g_ptr_array_unref(kinds->owned);
}
