#include "zonereplay/view/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void keep_worse(sample *kept, const stall *other)
{
    if (stall_total(other) > stall_total(&kept->worst)) {
        kept->worst = *other;
    }
}

static void merge_pairs(run_samples *sampled)
{
    sample *samples = sampled->samples.items;
    sampled->samples.count /= 2;
    for (size_t i = 0; i < sampled->samples.count; i++) {
        keep_worse(&samples[2 * i + 1], &samples[2 * i].worst);
        samples[i] = samples[2 * i + 1];
    }
    sampled->halvings++;
}

static void take_sample(run_samples *sampled, simulation *sim)
{
    for (size_t pool = 0; pool < sim_results(sim)->board.pool_count; pool++) {
        const zone_stats stats = sim_pool_stats(sim, pool);
        sampled->pending.pools[pool] =
            (pool_sample){{(uint32_t)stats.pinned_bytes, (uint32_t)stats.cached_bytes,
                           (uint32_t)stats.free_bytes},
                          (uint32_t)stats.largest_possible,
                          (float)fragmentation_of(&stats)};
    }
    ARRAY_PUSH(&sampled->samples, sampled->pending);
    sampled->pending = (sample){0};
    if (sampled->samples.count == SAMPLES_MAX) {
        merge_pairs(sampled);
    }
}

static void take_snapshot(run_samples *sampled, simulation *sim)
{
    if (sampled->history.budget > 0) {
        size_t count = 0;
        const sim_block *blocks = sim_blocks(sim, &count);
        sampled->history.of_misses = board_has_caches(&sim_results(sim)->board);
        heap_history_add(&sampled->history, sampled->frames - 1, blocks, count);
    }
}

static bool sample_due(const run_samples *sampled)
{
    return sampled->frames % (UINT64_C(1) << sampled->halvings) == 0;
}

void samples_add_frame(void *context, simulation *sim, const frame_record *frame)
{
    run_samples *sampled = context;
    if (sampled->frames == 0) {
        sampled->origin = frame->number;
    } else if (frame->number != sampled->origin + sampled->frames) {
        sampled->has_gaps = true;
        sampled->origin = 0;
    }
    sampled->pending.frame = sampled->frames++;
    sampled->pending.level = frame->level;
    keep_worse(&sampled->pending, &frame->stall.low);
    if (sample_due(sampled)) {
        take_sample(sampled, sim);
    }
    if (heap_history_due(&sampled->history, sampled->frames - 1)) {
        take_snapshot(sampled, sim);
    }
}

static void keep_name(run_samples *sampled, const simulation *sim, uint32_t id)
{
    ARRAY_EXTEND(&sampled->names, (size_t)id + 1);
    if (!sampled->names.items[id]) {
        sampled->names.items[id] = sim_name(sim, id);
    }
}

/* Lets the last sample stand for the frames after it too. */
static void stretch_last_sample(run_samples *sampled)
{
    sample *last = ARRAY_LAST(&sampled->samples);
    last->frame = sampled->frames - 1;
    keep_worse(last, &sampled->pending.worst);
}

void samples_end(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    run_samples *sampled = context;
    const heap_history *history = &sampled->history;
    /* A replay that is confined to a level plays on after it, so its heap is of a later time. */
    const bool heap_is_current = failed || sampled->frames == 0 || !sim_results(sim)->run.scope;
    if (failed || sampled->frames == 0) {
        samples_add_frame(sampled, sim, tail);
    }
    if (!heap_is_current) {
        stretch_last_sample(sampled);
    } else if (sampled->pending.level) {
        take_sample(sampled, sim);
    }
    if (heap_is_current && history->frames.count > 0 &&
        *ARRAY_LAST(&history->frames) != sampled->frames - 1) {
        take_snapshot(sampled, sim);
    }
    for (size_t i = 0; i < history->placements.count; i++) {
        keep_name(sampled, sim, history->placements.items[i].block.name);
        keep_name(sampled, sim, history->placements.items[i].block.site);
    }
}

void samples_free(run_samples *sampled)
{
    free(sampled->names.items);
    free(sampled->samples.items);
    heap_history_free(&sampled->history);
}

uint64_t sample_start(const run_samples *sampled, size_t index)
{
    return index == 0 ? 0 : sampled->samples.items[index - 1].frame + 1;
}

bool sample_starts_level(const run_samples *sampled, size_t index)
{
    const char *before = index == 0 ? "" : sampled->samples.items[index - 1].level;
    return strcmp(sampled->samples.items[index].level, before) != 0;
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* The 97th percentile of the samples' stall, or the largest if that is 0. */
static double usual_stall(const run_samples *sampled)
{
    double stalls[SAMPLES_MAX];
    const size_t count = sampled->samples.count;
    for (size_t i = 0; i < count; i++) {
        stalls[i] = stall_total(&sampled->samples.items[i].worst);
    }
    qsort(stalls, count, sizeof *stalls, by_value);
    const double usual = stalls[count - 1 - count * 3 / 100];
    return usual > 0 ? usual : stalls[count - 1];
}

double stall_axis_top(const run_samples *sampled)
{
    double top = usual_stall(sampled);
    const double budget = sampled->run->board.frame_budget.value;
    if (budget < 2 * top) {
        top = fmax(top, budget);
    }
    return top > 0 ? 1.15e3 * top : 1;
}

uint64_t longest_of(const run_samples *runs, size_t count)
{
    uint64_t longest = 0;
    for (size_t f = 0; f < count; f++) {
        longest = MAX(longest, runs[f].frames);
    }
    return longest;
}
