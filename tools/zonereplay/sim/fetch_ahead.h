/* A program with many blocks reaches their ids in no order, and the simulation's tables outgrow the
 * host's caches. So what later events will need is asked for early. */
#ifndef ZONEKIT_SIM_FETCH_AHEAD_H
#define ZONEKIT_SIM_FETCH_AHEAD_H

#include "zonereplay/sim/line_model.h"

enum { HOST_LINE = 64, IDS_IN_HOST_CACHE = 8192, FAR_AHEAD = 16, NEAR_AHEAD = 8 };

/* GCC drops a call of a function that does nothing but prefetch. */
#define PREFETCHER static inline __attribute__((always_inline))

PREFETCHER void fetch_bytes(const void *start, size_t size)
{
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size; offset += HOST_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
    __builtin_prefetch((const char *)start + size - 1);
}

PREFETCHER void fetch_tables(const simulation *sim, const trace_event *event)
{
    fetch_bytes(&sim->slots.items[event->id], sizeof(slot));
    if (event->kind == TRACE_ALLOC || event->kind == TRACE_OUTSIDE || sim->totals != NULL) {
        fetch_bytes(&sim->details.items[event->id], sizeof(slot_detail));
    }
    if (sim->lines != NULL && event->id < sim->lines->ids.count) {
        fetch_bytes(&sim->lines->ids.items[event->id], sizeof(id_lines));
    }
}

/* What the tables point to, once they have arrived. */
PREFETCHER void fetch_targets(const simulation *sim, const trace_event *event)
{
    if (event->kind == TRACE_FREE) {
        __builtin_prefetch(sim->slots.items[event->id].payload);
    }
    if (sim->config->seating != NULL && sim->out->objects.count > 0) {
        fetch_bytes(&sim->out->objects.items[sim->details.items[event->id].row],
                    sizeof(object_result));
    }
}

PREFETCHER void fetch_ahead(const simulation *sim, const trace_event *event, const trace_event *end)
{
    if (sim->slots.count <= IDS_IN_HOST_CACHE || end - event <= FAR_AHEAD) {
        return;
    }
    if (event[FAR_AHEAD].id < sim->slots.count) {
        fetch_tables(sim, event + FAR_AHEAD);
    }
    if (event[NEAR_AHEAD].id < sim->slots.count) {
        fetch_targets(sim, event + NEAR_AHEAD);
    }
}

/* For a walk over the awake ids that is now at `index`. */
PREFETCHER void fetch_awake_ahead(const simulation *sim, size_t index)
{
    const line_model *model = sim->lines;
    if (sim->slots.count > IDS_IN_HOST_CACHE && index + FAR_AHEAD < model->awake.count) {
        const uint32_t id = model->awake.items[index + FAR_AHEAD];
        fetch_bytes(&sim->slots.items[id], sizeof(slot));
        fetch_bytes(&model->ids.items[id], sizeof(id_lines));
    }
}

#endif
