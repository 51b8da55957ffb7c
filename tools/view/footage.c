#include "view/footage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void keep_worse(sample *kept, const stall *other)
{
    if (stall_total(other) > stall_total(&kept->worst)) {
        kept->worst = *other;
    }
}

static void merge_pairs(footage *film)
{
    sample *samples = film->samples.items;
    film->samples.count /= 2;
    for (size_t i = 0; i < film->samples.count; i++) {
        keep_worse(&samples[2 * i + 1], &samples[2 * i].worst);
        samples[i] = samples[2 * i + 1];
    }
    film->halvings++;
}

static void take_sample(footage *film, simulation *sim)
{
    for (size_t pool = 0; pool < sim_results(sim)->board.pool_count; pool++) {
        const zone_stats stats = sim_pool_stats(sim, pool);
        film->pending.pools[pool] =
            (pool_sample){{(uint32_t)stats.pinned_bytes, (uint32_t)stats.cached_bytes,
                           (uint32_t)stats.free_bytes},
                          (uint32_t)stats.largest_possible,
                          (float)fragmentation_of(&stats)};
    }
    ARRAY_PUSH(&film->samples, film->pending);
    film->pending = (sample){0};
    if (film->samples.count == SAMPLES_MAX) {
        merge_pairs(film);
    }
}

static void take_snapshot(footage *film, simulation *sim)
{
    if (film->history.budget > 0) {
        size_t count = 0;
        const sim_block *blocks = sim_blocks(sim, &count);
        heap_history_add(&film->history, film->frames - 1, blocks, count);
    }
}

static bool sample_due(const footage *film)
{
    return film->frames % (UINT64_C(1) << film->halvings) == 0;
}

void footage_add_frame(footage *film, simulation *sim, const frame_record *frame)
{
    if (film->frames == 0) {
        film->origin = frame->number;
    } else if (frame->number != film->origin + film->frames) {
        film->has_gaps = true;
        film->origin = 0;
    }
    film->pending.frame = film->frames++;
    film->pending.level = frame->level;
    keep_worse(&film->pending, &frame->stall.low);
    if (sample_due(film)) {
        take_sample(film, sim);
    }
    if (heap_history_due(&film->history, film->frames - 1)) {
        take_snapshot(film, sim);
    }
}

static void keep_name(footage *film, const simulation *sim, uint32_t id)
{
    ARRAY_EXTEND(&film->names, (size_t)id + 1);
    if (!film->names.items[id]) {
        film->names.items[id] = copy_text(sim_name(sim, id));
    }
}

/* Lets the last sample stand for the frames after it too. */
static void stretch_last_sample(footage *film)
{
    sample *last = &film->samples.items[film->samples.count - 1];
    last->frame = film->frames - 1;
    keep_worse(last, &film->pending.worst);
}

void footage_end(footage *film, simulation *sim, const frame_record *tail, bool failed)
{
    const heap_history *history = &film->history;
    /* A replay that is confined to a level plays on after it, so its heap is of a later time. */
    const bool heap_is_current = failed || film->frames == 0 || !sim_results(sim)->run.scope;
    if (failed || film->frames == 0) {
        footage_add_frame(film, sim, tail);
    }
    if (!heap_is_current) {
        stretch_last_sample(film);
    } else if (film->pending.level) {
        take_sample(film, sim);
    }
    if (heap_is_current && history->frames.count > 0 &&
        history->frames.items[history->frames.count - 1] != film->frames - 1) {
        take_snapshot(film, sim);
    }
    for (size_t i = 0; i < history->stays.count; i++) {
        keep_name(film, sim, history->stays.items[i].block.name);
        keep_name(film, sim, history->stays.items[i].block.site);
    }
}

void footage_free(footage *film)
{
    for (size_t id = 0; id < film->names.count; id++) {
        free(film->names.items[id]);
    }
    free(film->names.items);
    free(film->samples.items);
    heap_history_free(&film->history);
}

uint64_t sample_start(const footage *film, size_t index)
{
    return index == 0 ? 0 : film->samples.items[index - 1].frame + 1;
}

bool sample_starts_level(const footage *film, size_t index)
{
    const char *before = index == 0 ? "" : film->samples.items[index - 1].level;
    return strcmp(film->samples.items[index].level, before) != 0;
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The stall that all but 3% of the samples keep to, or the most if that is none. */
static double usual_stall(const footage *film)
{
    double stalls[SAMPLES_MAX];
    const size_t count = film->samples.count;
    for (size_t i = 0; i < count; i++) {
        stalls[i] = stall_total(&film->samples.items[i].worst);
    }
    qsort(stalls, count, sizeof *stalls, by_value);
    const double usual = stalls[count - 1 - count * 3 / 100];
    return usual > 0 ? usual : stalls[count - 1];
}

double stall_axis_top(const footage *films, size_t count)
{
    double top = 0;
    for (size_t f = 0; f < count; f++) {
        top = fmax(top, usual_stall(&films[f]));
    }
    const double budget = films[0].run->board.frame_budget.value;
    if (budget < 2 * top) {
        top = fmax(top, budget);
    }
    return top > 0 ? 1.15e3 * top : 1;
}

uint64_t longest_of(const footage *films, size_t count)
{
    uint64_t longest = 0;
    for (size_t f = 0; f < count; f++) {
        longest = films[f].frames > longest ? films[f].frames : longest;
    }
    return longest;
}

double stall_part(const stall *parts, stall_cause cause)
{
    return cause == STALL_SLOW_TIER ? parts->slow_tier
           : cause == STALL_STORAGE ? parts->storage
                                    : parts->moves;
}
