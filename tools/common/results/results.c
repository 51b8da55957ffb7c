#include "common/results/results.h"

#include <stdlib.h>
#include <string.h>

#include "common/results/firmware.h"

static const char *keep_text(const char *text)
{
    return g_intern_string(text != NULL ? text : "");
}

static void forget_played_frames(results *out)
{
    free(out->low_stalls);
    free(out->high_stalls);
    out->low_stalls = histogram_create();
    out->high_stalls = board_has_ranges(&out->board) ? histogram_create() : NULL;
    out->played_frames = 0;
    out->played_stall = (stall_range){0};
    out->late_frames = 0;
    out->worst_frame_count = 0;
}

void results_init(results *out, const board *target, const run_description *run)
{
    *out = (results){.run = *run, .board = *target, .fits = true, .headroom_bytes = UINT64_MAX};
    if (run->lacks_lines) {
        board_forget_caches(&out->board);
    }
    if (run->malloc_only) {
        board_forget_game(&out->board);
    }
    out->run.source = keep_text(run->source);
    out->run.description = keep_text(run->description);
    out->run.allocator = keep_text(run->allocator);
    out->run.hints = g_intern_string(run->hints);
    out->run.scope = g_intern_string(run->scope);
    out->level_index = g_hash_table_new(NULL, NULL);
    forget_played_frames(out);
    results_enter_level(out, "", 0);
}

void results_enter_level(results *out, const char *name, uint64_t frame)
{
    name = g_intern_string(name);
    if (!g_hash_table_contains(out->level_index, name)) {
        g_hash_table_insert(out->level_index, (char *)name, GSIZE_TO_POINTER(out->levels.count));
        ARRAY_PUSH(&out->levels, (level_result){.name = name, .first_frame = frame});
    }
    out->level = GPOINTER_TO_SIZE(g_hash_table_lookup(out->level_index, name));
}

void results_note_pinned(results *out, uint64_t payload_bytes)
{
    raise_to(&out->peak_pinned_bytes, payload_bytes);
    raise_to(&out->levels.items[out->level].peak_pinned_bytes, payload_bytes);
}

double fragmentation_of(const zone_stats *stats)
{
    /* A request of all the unpinned bytes would still need a header, which is not fragmentation. */
    const size_t header_allowance = 32;
    const size_t unpinned = stats->free_bytes + stats->cached_bytes;
    if (stats->largest_possible + header_allowance >= unpinned) {
        return 0;
    }
    return 1 - (double)stats->largest_possible / (double)unpinned;
}

void results_sample_pools(results *out, const zone_stats *stats)
{
    uint64_t unpinned = 0;
    for (size_t index = 0; index < out->board.pool_count; index++) {
        pool_result *pool = &out->pools[index];
        const double fragmentation = fragmentation_of(&stats[index]);
        pool->last = stats[index];
        raise_to(&pool->peak_pinned_bytes, pool->last.pinned_bytes);
        raise_to(&pool->peak_used_bytes, pool->last.pinned_bytes + pool->last.cached_bytes);
        pool->worst_fragmentation = MAX(pool->worst_fragmentation, fragmentation);
        unpinned += pool->last.free_bytes + pool->last.cached_bytes;
    }
    out->headroom_bytes = MIN(out->headroom_bytes, unpinned);
}

/* Without access counts, only the writes of loading are known, and would be taken for all accesses.
 */
static stall_range known_cost(const results *out, const activity *counts)
{
    stall_range cost = cost_of(&out->board, counts);
    for (stall_cause cause = 0; cause < STALL_CAUSES && !out->run.has_accesses; cause++) {
        if (stall_needs_accesses(cause)) {
            cost.low.of[cause] = cost.high.of[cause] = 0;
        }
    }
    return cost;
}

static misses all_misses(const board *target, const activity *counts)
{
    misses sum = {0};
    for (size_t index = 0; index < board_memory_count(target); index++) {
        const misses missed = misses_in_memory(target, index, &counts->memories[index]);
        sum.fills += missed.fills;
        sum.write_backs += missed.write_backs;
    }
    return sum;
}

static frame_record add_activity(results *out, uint64_t number, const activity *counts)
{
    const size_t pools = out->board.pool_count;
    level_result *level = &out->levels.items[out->level];
    const frame_record frame = {.number = number,
                                .level = level->name,
                                .loads = counts->loads,
                                .load_bytes = counts->load_bytes,
                                .rebuilds = counts->rebuilds,
                                .moved_bytes = counts->moved_bytes,
                                .purges = counts->purges,
                                .accesses = activity_accesses(counts, 0, pools),
                                .slow_accesses = activity_accesses(counts, 1, pools),
                                .mapped_accesses = activity_accesses(counts, pools, pools + 1),
                                .missed = all_misses(&out->board, counts),
                                .stall = known_cost(out, counts)};
    activity_add(&out->total, counts, board_memory_count(&out->board));
    level->loads += counts->loads;
    level->load_bytes += counts->load_bytes;
    level->stall_seconds += stall_total(&frame.stall.low);
    return frame;
}

frame_record results_add_tail(results *out, uint64_t number, const activity *counts)
{
    activity known = *counts;
    for (size_t index = 0; !out->fits && index < board_memory_count(&out->board); index++) {
        memset(known.memories[index].accesses, 0, sizeof known.memories[index].accesses);
        known.memories[index].outside_accesses = 0;
        known.memories[index].missed[BY_PROGRAM] = (misses){0};
    }
    return add_activity(out, number, &known);
}

static void rank_among_worst(results *out, const frame_record *frame)
{
    const double seconds = stall_total(&frame->stall.high);
    size_t place = out->worst_frame_count;
    if (seconds == 0) {
        return;
    }
    for (; place > 0 && stall_total(&out->worst_frames[place - 1].stall.high) < seconds; place--) {
        out->worst_frames[place] = out->worst_frames[place - 1];
    }
    out->worst_frames[place] = *frame;
    out->worst_frame_count = MIN(out->worst_frame_count + 1, WORST_FRAMES_KEPT);
}

bool frame_is_late(const board *target, const frame_record *frame)
{
    const double budget = target->frame_budget.value;
    return budget > 0 && stall_total(&frame->stall.high) > budget;
}

static void add_played_frame(results *out, const frame_record *frame)
{
    out->played_frames++;
    out->late_frames += frame_is_late(&out->board, frame);
    stall_add(&out->played_stall.low, &frame->stall.low);
    stall_add(&out->played_stall.high, &frame->stall.high);
    histogram_add(out->low_stalls, stall_total(&frame->stall.low));
    if (out->high_stalls != NULL) {
        histogram_add(out->high_stalls, stall_total(&frame->stall.high));
    }
    rank_among_worst(out, frame);
}

frame_record results_add_frame(results *out, uint64_t number, const activity *counts, bool playing)
{
    frame_record frame = add_activity(out, number, counts);
    frame.playing = playing;
    out->frames++;
    out->levels.items[out->level].frames++;
    if (playing && !out->saw_play) {
        out->saw_play = true;
        forget_played_frames(out);
    }
    if (playing || !out->saw_play) {
        add_played_frame(out, &frame);
    }
    return frame;
}

void results_fail(results *out, const failure_result *details)
{
    level_result *level = &out->levels.items[out->level];
    level->failed = true;
    if (out->fits) {
        out->fits = false;
        out->failure = *details;
        out->failure.level = g_intern_string(details->level != NULL ? details->level : level->name);
        out->failure.site = keep_text(details->site);
        out->failure.name = keep_text(details->name);
    }
}

static percentiles percentiles_of(const histogram *stalls)
{
    return (percentiles){histogram_percentile(stalls, 0.5), histogram_percentile(stalls, 0.99),
                         histogram_percentile(stalls, 1)};
}

static void free_workspace(results *out)
{
    g_clear_pointer(&out->low_stalls, free);
    g_clear_pointer(&out->high_stalls, free);
    g_clear_pointer(&out->level_index, g_hash_table_destroy);
}

static void finish_flash(results *out)
{
    const size_t flash = out->board.pool_count;
    const memory_counts *counts = &out->total.memories[flash];
    out->mapped_accesses = activity_accesses(&out->total, flash, flash + 1);
    for (access_kind kind = ACCESS_WRITE_8; kind < ACCESS_KINDS; kind++) {
        out->mapped_writes += counts->accesses[kind];
    }
    out->flash_stall = cost_in_memory(&out->board, flash, counts);
    if (out->mapped_accesses > 0) {
        board_assume_flash(&out->board);
    }
}

void results_finish(results *out)
{
    finish_flash(out);
    out->missed = all_misses(&out->board, &out->total);
    out->accesses = activity_accesses(&out->total, 0, out->board.pool_count);
    out->slow_accesses = activity_accesses(&out->total, 1, out->board.pool_count);
    out->stall = known_cost(out, &out->total);
    out->frame_stall_low = percentiles_of(out->low_stalls);
    out->frame_stall_high =
        out->high_stalls != NULL ? percentiles_of(out->high_stalls) : out->frame_stall_low;
    if (out->headroom_bytes == UINT64_MAX) {
        out->headroom_bytes = 0;
    }
    free_workspace(out);
}

void results_free(results *out)
{
    free_workspace(out);
    free(out->levels.items);
    free(out->objects.items);
    *out = (results){0};
}

void results_free_all(results *runs, size_t count)
{
    for (size_t i = 0; runs != NULL && i < count; i++) {
        results_free(&runs[i]);
    }
    free(runs);
}

bool all_fits(const results *run)
{
    return run->fits && firmware_fits(&run->board, &run->outside);
}

int results_exit_status(const results *run)
{
    return zone_fits(run) && all_fits(run) ? EXIT_FITS : EXIT_DOES_NOT_FIT;
}
