/* Keeps the running sums of accesses and of pinned bytes as slots change. These run for every
 * event of a trace, hence inline. */
#ifndef ZONEKIT_SIM_COUNTERS_H
#define ZONEKIT_SIM_COUNTERS_H

#include <string.h>

#include "trace/ids.h"
#include "zonereplay/sim/object_totals.h"
#include "zonereplay/sim/pool_shares.h"

static inline void counters_set_rate(simulation *sim, uint32_t id, const trace_counts *rate)
{
    slot *item = &sim->slots.items[id];
    pool_rates *sums = &sim->rates[item->charged_pool];
    if (sim->totals != NULL) {
        totals_settle(sim, id);
    }
    const trace_counts next = *rate;
    uint64_t total = 0;
#pragma GCC unroll 6
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        sums->by_kind[kind] += (uint64_t)next.of[kind] - item->rate.of[kind];
        total += next.of[kind];
    }
    sums->by_class[item->charged_class] += total - item->rate_total;
    item->rate = next;
    item->rate_total = total;
}

/* From now on, charges the id's accesses to the pool in which it lies. */
static inline void counters_follow_pool(simulation *sim, uint32_t id)
{
    slot *item = &sim->slots.items[id];
    const trace_counts rate = item->rate;
    if (item->charged_pool == item->pool) {
        return;
    }
    shares_note_departure(sim, id);
    counters_set_rate(sim, id, &no_counts);
    item->charged_pool = item->pool;
    counters_set_rate(sim, id, &rate);
}

static inline void counters_follow_tag(simulation *sim, slot *item)
{
    uint64_t *by_class = sim->rates[item->charged_pool].by_class;
    by_class[item->charged_class] -= item->rate_total;
    item->charged_class = (uint8_t)class_of_tag(item->tag);
    by_class[item->charged_class] += item->rate_total;
}

/* Accesses that happen once. */
static inline void counters_charge(simulation *sim, uint32_t id, const trace_counts *counts)
{
    if (sim->counting && sim->out->run.has_accesses) {
        shares_book(sim, id, sim->slots.items[id].charged_pool, counts, 1);
    }
}

/* Adds each id's accesses per frame to this frame's totals. */
static inline void counters_charge_rates(simulation *sim)
{
    for (size_t pool = 0; pool < board_memory_count(&sim->out->board); pool++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            sim->this_frame.memories[pool].accesses[kind] += sim->rates[pool].by_kind[kind];
        }
        for (size_t kind = 0; kind < ACCESS_CLASSES; kind++) {
            sim->class_accesses[pool][kind] += sim->rates[pool].by_class[kind];
        }
    }
}

/* Call whenever the accesses of `this_frame` go into the results. */
static inline void counters_book_classes(simulation *sim)
{
    const size_t pools = sim->out->board.pool_count;
    for (size_t memory = 0; memory <= pools; memory++) {
        uint64_t *const by_class = sim->class_accesses[memory];
        for (size_t kind = 0; memory < pools && kind < TAG_CLASSES; kind++) {
            sim->out->pools[memory].class_accesses[kind] += by_class[kind];
        }
        sim->this_frame.memories[memory].outside_accesses += by_class[CLASS_OUTSIDE];
        memset(by_class, 0, sizeof sim->class_accesses[memory]);
    }
}

static inline void counters_note_peaks(simulation *sim, size_t pool)
{
    results *out = sim->out;
    if (!sim->counting) {
        return;
    }
    if (sim->pinned_payload > sim->level_peak) {
        sim->level_peak = sim->pinned_payload;
        results_note_pinned(out, sim->pinned_payload);
        if (sim->has_resumed && sim->totals != NULL) {
            totals_note_pinned(sim);
        }
        sim->has_resumed = false;
    }
    if (sim->unpinned_span < out->headroom_bytes) {
        out->headroom_bytes = sim->unpinned_span;
    }
    raise_to(&out->pools[pool].peak_pinned_bytes, sim->pinned_span[pool]);
    raise_to(&out->pools[pool].peak_used_bytes, sim->used_span[pool]);
}

/* `sign` is 1 as the id becomes pinned, and -1 as it stops being so. */
static inline void counters_pin(simulation *sim, uint32_t id, int64_t sign)
{
    const slot *item = &sim->slots.items[id];
    sim->pinned_payload += (uint64_t)(sign * item->size);
    sim->pinned_span[item->pool] += (uint64_t)(sign * item->span);
    sim->unpinned_span -= (uint64_t)(sign * item->span);
    if (sim->totals != NULL) {
        totals_change_pinned(sim, id, sign * item->size);
    }
    if (sign > 0) {
        counters_note_peaks(sim, item->pool);
    }
}

#endif
