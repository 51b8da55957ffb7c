#include "zonereplay/analysis/frame_causes.h"

#include <math.h>

typedef struct row_before {
    uint64_t loads, reloads, load_bytes, rebuilds, moves, moved_bytes;
    double slow_count;
    stall stall;
    bool has_changed;
} row_before;

void causes_note_change(cause_finder *finder, uint32_t row)
{
    ARRAY_EXTEND(&finder->rows, (size_t)row + 1);
    if (!finder->rows.items[row].has_changed) {
        finder->rows.items[row].has_changed = true;
        ARRAY_PUSH(&finder->changed, row);
    }
}

static row_before totals_of(const cause_finder *finder, const object_result *now)
{
    return (row_before){now->loads,
                        now->reloads,
                        now->load_bytes,
                        now->rebuilds,
                        now->moves,
                        now->moved_bytes,
                        finder->by_misses ? now->line_fills : (double)now->slow_accesses,
                        .stall = now->stall};
}

static void add_if_any(cause_finder *finder, frame_cause cause)
{
    if (cause.count > 0) {
        ARRAY_PUSH(&finder->found, cause);
    }
}

static void add_loads(cause_finder *finder, const results *run, frame_cause loads)
{
    loads.seconds = storage_seconds(&run->board, loads.count, loads.bytes);
    add_if_any(finder, loads);
}

static int most_stall_first(const void *a, const void *b)
{
    const frame_cause *left = a;
    const frame_cause *right = b;
    return left->seconds != right->seconds ? COMPARE(right->seconds, left->seconds)
                                           : COMPARE(left->row, right->row);
}

static void find_slow(cause_finder *finder, simulation *sim)
{
    const results *run = sim_results(sim);
    cause_list *found = &finder->found;
    sim_settle_objects(sim);
    ARRAY_EXTEND(&finder->rows, run->objects.count);
    for (size_t row = 0; row < run->objects.count; row++) {
        const row_before *before = &finder->rows.items[row];
        const row_before now = totals_of(finder, &run->objects.items[row]);
        const double seconds = now.stall.slow_tier - before->stall.slow_tier;
        if (seconds > 0) {
            const uint64_t count = (uint64_t)llround(fmax(now.slow_count - before->slow_count, 0));
            ARRAY_PUSH(found, (frame_cause){CAUSE_SLOW, (int64_t)row, count, 0, seconds});
        }
    }
    ARRAY_SORT(found, most_stall_first);
    if (found->count > SLOW_CAUSES_KEPT + 1) {
        frame_cause *rest = &found->items[SLOW_CAUSES_KEPT];
        for (const frame_cause *other = rest + 1; other < found->items + found->count; other++) {
            rest->count += other->count;
            rest->seconds += other->seconds;
        }
        rest->row = NO_OBJECT;
        found->count = SLOW_CAUSES_KEPT + 1;
    }
}

const cause_list *causes_of_frame(cause_finder *finder, simulation *sim, const frame_record *frame,
                                  bool with_slow)
{
    const results *run = sim_results(sim);
    frame_cause uncached = {CAUSE_FIRST_READ, NO_OBJECT, frame->loads, .bytes = frame->load_bytes};
    finder->found.count = 0;
    if (with_slow) {
        find_slow(finder, sim);
    }
    for (size_t i = 0; i < finder->changed.count; i++) {
        const uint32_t row = finder->changed.items[i];
        row_before *before = &finder->rows.items[row];
        const row_before now = totals_of(finder, &run->objects.items[row]);
        const uint64_t loads = now.loads - before->loads;
        const uint64_t rereads = now.reloads - before->reloads;
        const uint64_t bytes = now.load_bytes - before->load_bytes;
        const uint64_t reread_bytes = loads > 0 ? bytes / loads * rereads : 0;
        add_loads(
            finder, run,
            (frame_cause){CAUSE_FIRST_READ, row, loads - rereads, .bytes = bytes - reread_bytes});
        add_loads(finder, run, (frame_cause){CAUSE_REREAD, row, rereads, .bytes = reread_bytes});
        const uint64_t rebuilds = now.rebuilds - before->rebuilds;
        add_if_any(finder, (frame_cause){CAUSE_REBUILD, row, rebuilds,
                                         rebuilds * run->objects.items[row].size,
                                         now.stall.rebuilds - before->stall.rebuilds});
        add_if_any(finder, (frame_cause){CAUSE_MOVE, row, now.moves - before->moves,
                                         now.moved_bytes - before->moved_bytes,
                                         now.stall.moves - before->stall.moves});
        uncached.count -= loads;
        uncached.bytes -= bytes;
        *before = now;
    }
    finder->changed.count = 0;
    add_loads(finder, run, uncached);
    return &finder->found;
}

void causes_start_afresh(cause_finder *finder, simulation *sim)
{
    const results *run = sim_results(sim);
    sim_settle_objects(sim);
    ARRAY_EXTEND(&finder->rows, run->objects.count);
    for (size_t row = 0; row < run->objects.count; row++) {
        finder->rows.items[row] = totals_of(finder, &run->objects.items[row]);
    }
    finder->changed.count = 0;
}

void causes_free(cause_finder *finder)
{
    free(finder->rows.items);
    free(finder->changed.items);
    free(finder->found.items);
}
