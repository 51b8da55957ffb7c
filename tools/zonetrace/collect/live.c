#include "zonetrace/collect/live.h"

#include <string.h>

#include "zonetrace/collect/outside.h"
#include "zonetrace/collect/outside_tally.h"

typedef struct tally {
    session *run;
    session *reference; /* NULL if there is nothing left to compare */
    live_outcome *outcome;
    size_t pool_count;
    uint64_t frame;
    activity counts;
    outside_collector *outside;
} tally;

static uint64_t hash_in(const message *state)
{
    const wire_state *hash = state->payload;
    return (uint64_t)hash->hash_high << 32 | hash->hash_low;
}

/* The two engines run side by side, and are read in step, one frame's state at a time. */
static bool compare_state(tally *sum, const message *state, failure *why)
{
    message other;
    do {
        if (!session_read(sum->reference, &other, why)) {
            return fail_within(why, "the reference run (see --no-reference)");
        }
        if (other.header.kind == WIRE_NO_MEMORY) {
            sum->outcome->compared = false;
        }
    } while (other.header.kind != WIRE_STATE && other.header.kind != WIRE_END);
    if (other.header.kind == WIRE_END || hash_in(&other) != hash_in(state)) {
        sum->outcome->differs = sum->outcome->compared;
        sum->outcome->first_differing_tic = state->header.id;
        session_end(sum->reference);
        sum->reference = NULL;
    }
    return true;
}

static bool add_activity(tally *sum, const message *next)
{
    activity part;
    if (next->header.size != activity_size(sum->pool_count + 1)) {
        return false;
    }
    memcpy(&part, next->payload, next->header.size);
    activity_add(&sum->counts, &part, sum->pool_count + 1);
    return true;
}

static void sample_pools(tally *sum, const wire_pool_stats *given)
{
    zone_stats stats[BOARD_POOLS_MAX];
    for (size_t i = 0; i < sum->pool_count; i++) {
        stats[i] = (zone_stats){.size = given[i].size,
                                .pinned_bytes = given[i].pinned_bytes,
                                .cached_bytes = given[i].cached_bytes,
                                .free_bytes = given[i].free_bytes,
                                .control_bytes = given[i].control_bytes,
                                .pinned_blocks = given[i].pinned_blocks,
                                .cached_blocks = given[i].cached_blocks,
                                .largest_free = given[i].largest_free,
                                .largest_possible = given[i].largest_possible};
    }
    results_sample_pools(&sum->outcome->results, stats);
}

static void note_failure(tally *sum, const message *next)
{
    const wire_failure *given = next->payload;
    g_autofree char *name = g_strndup(given->request.name, WIRE_NAME_SIZE);
    const failure_result details = {.frame = sum->frame,
                                    .size = given->request.size,
                                    .cause = (zone_status)given->cause,
                                    .tag = next->header.tag,
                                    .site = sites_name(sum->run->sites, given->request.site),
                                    .name = name,
                                    .pinned_bytes = next->header.id};
    results_fail(&sum->outcome->results, &details);
}

static bool add_outside(void *bytes, const trace_event *event, failure *why)
{
    (void)why;
    outside_tally_add(bytes, event);
    return true;
}

static bool add_message(void *context, const message *next, failure *why)
{
    tally *sum = context;
    results *out = &sum->outcome->results;
    bool understood = true;
    switch (next->header.kind) {
    case WIRE_ACTIVITY:
        understood = add_activity(sum, next);
        break;
    case WIRE_POOL_STATS:
        sample_pools(sum, next->payload);
        break;
    case WIRE_PINNED:
        results_note_pinned(out, next->header.id);
        break;
    case WIRE_LEVEL:
        results_enter_level(out, next->payload, sum->frame);
        break;
    case WIRE_STATE:
        sum->outcome->state_hash = hash_in(next);
        return sum->reference == NULL || compare_state(sum, next, why);
    case WIRE_FRAME:
        results_add_frame(out, sum->frame++, &sum->counts, next->header.tag != 0);
        activity_clear(&sum->counts, sum->pool_count + 1);
        break;
    case WIRE_NO_MEMORY:
        note_failure(sum, next);
        break;
    case WIRE_C_HEAP:
    case WIRE_STACK:
        return outside_take(sum->outside, next, why);
    case WIRE_END:
        results_add_tail(out, sum->frame, &sum->counts);
        results_finish(out);
        break;
    default:
        understood = false;
    }
    return understood || fail(why, "the engine sent a message that is no part of a live run");
}

static void start_results(const live_request *request, const tally *sum)
{
    const run_description description = {
        .source = request->engine.play->wad_name,
        .description = request->engine.play->description,
        .allocator = request->allocator,
        .policy = request->engine.heap->allocator == WIRE_ZONE ? "doom" : NULL,
        .hints = request->hints_path,
        .upkeep_bytes = request->engine.heap->upkeep_bytes,
        .has_accesses = sum->run->counts_accesses,
        .mapped = request->engine.heap->mapped != 0,
        .malloc_in_zone = request->engine.heap->malloc_in_zone != 0,
        .live = true};
    results_init(&sum->outcome->results, request->board, &description);
}

static bool read_run(tally *sum, const wire_heap *heap, failure *why)
{
    outside_tally bytes = {.use = &sum->outcome->results.outside};
    memcpy(bytes.homes, heap->layout.homes, sizeof bytes.homes);
    if (heap->malloc_in_zone) {
        bytes.homes[REGION_HEAP] = NO_MEMORY;
    }
    sum->outside = outside_open(sum->run, false, add_outside, &bytes);
    const bool read = outside_announce_engine(sum->outside, NULL, why) &&
                      session_read_all(sum->run, add_message, sum, why);
    outside_close(sum->outside);
    outside_tally_free(&bytes);
    return read;
}

bool live_play(const live_request *request, live_outcome *outcome, failure *why)
{
    static const wire_heap roomy = {
        .allocator = WIRE_ENGINE,
        .has_spare_pools = true,
        .layout = {.pool_count = 2},
        .pools = {{.size = REFERENCE_BYTES}, {.size = REFERENCE_BYTES}}};
    const engine_options reference = {.play = request->engine.play, .mode = "run", .heap = &roomy};
    tally sum = {.run = engine_start(&request->engine, why),
                 .outcome = outcome,
                 .pool_count = request->board->pool_count};
    if (sum.run != NULL && request->compare) {
        sum.reference = engine_start(&reference, why);
    }
    bool played = sum.run != NULL && (!request->compare || sum.reference != NULL);
    if (played) {
        outcome->compared = request->compare;
        start_results(request, &sum);
        played = read_run(&sum, request->engine.heap, why);
        outcome->skipped_maps = g_intern_string(sum.run->skipped->str);
    }
    session_end(sum.reference);
    session_end(sum.run);
    return played;
}
