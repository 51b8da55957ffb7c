#include "zonereplay/sim/object_totals.h"

#include <search.h>
#include <stdlib.h>

typedef struct site_entry {
    uint64_t site_and_name;
    size_t row;
} site_entry;

struct object_totals {
    double access_seconds[BOARD_POOLS_MAX][ACCESS_KINDS];
    void *block_rows;
    ARRAY_OF(uint64_t) pinned; /* by row */
};

object_totals *totals_create(const board *target)
{
    object_totals *totals = allocate(1, sizeof *totals);
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            activity one = {0};
            one.pools[pool].accesses[kind] = 1;
            totals->access_seconds[pool][kind] = cost_of(target, &one).low.slow_tier;
        }
    }
    return totals;
}

static int compare_sites(const void *a, const void *b)
{
    const uint64_t left = ((const site_entry *)a)->site_and_name;
    const uint64_t right = ((const site_entry *)b)->site_and_name;
    return (left > right) - (left < right);
}

static size_t add_row(simulation *sim, const trace_object *object, bool cached)
{
    ARRAY_PUSH(&sim->totals->pinned, 0);
    ARRAY_PUSH(&sim->out->objects, (object_result){.site = copy_text(sim_name(sim, object->site)),
                                                   .name = copy_text(sim_name(sim, object->name)),
                                                   .cached = cached});
    return sim->out->objects.count - 1;
}

static size_t row_of_block(simulation *sim, const trace_object *object)
{
    const site_entry wanted = {.site_and_name = (uint64_t)object->site << 32 | object->name};
    site_entry *const *found = tfind(&wanted, &sim->totals->block_rows, compare_sites);
    if (found != NULL) {
        return (*found)->row;
    }
    const size_t row = add_row(sim, object, false);
    site_entry *entry = allocate(1, sizeof *entry);
    *entry = (site_entry){wanted.site_and_name, row};
    must_have(tsearch(entry, &sim->totals->block_rows, compare_sites));
    return row;
}

void totals_add_id(simulation *sim, uint32_t id)
{
    slot_detail *detail = &sim->details.items[id];
    detail->row = sim->slots.items[id].cached ? add_row(sim, &detail->object, true)
                                              : row_of_block(sim, &detail->object);
    detail->settled_frame = sim->out->frames;
    raise_to(&sim->out->objects.items[detail->row].size, detail->object.size);
}

object_result *totals_row(simulation *sim, uint32_t id)
{
    const bool open = sim->totals != NULL && sim->counting;
    return open ? &sim->out->objects.items[sim->details.items[id].row] : NULL;
}

void totals_add_accesses(simulation *sim, uint32_t id, size_t pool, const trace_counts *counts,
                         int64_t times)
{
    object_result *row = &sim->out->objects.items[sim->details.items[id].row];
    for (size_t kind = 0; kind < ACCESS_KINDS && sim->out->run.has_accesses; kind++) {
        const uint64_t accesses = counts->of[kind] * (uint64_t)times;
        row->accesses += accesses;
        if (pool > 0) {
            row->slow_accesses += accesses;
            row->stall.slow_tier +=
                (double)counts->of[kind] * (double)times * sim->totals->access_seconds[pool][kind];
        }
    }
}

void totals_settle(simulation *sim, uint32_t id)
{
    slot_detail *detail = &sim->details.items[id];
    if (sim->slots.items[id].rate_total > 0) {
        totals_add_accesses(sim, id, sim->slots.items[id].charged_pool, &sim->slots.items[id].rate,
                            (int64_t)(sim->out->frames - detail->settled_frame));
    }
    detail->settled_frame = sim->out->frames;
}

void totals_add_eviction(simulation *sim, uint32_t id, const zone_block_info *from,
                         const zone_block_info *to)
{
    object_result *row = totals_row(sim, id);
    if (row != NULL) {
        activity eviction;
        activity_clear(&eviction, sim->out->board.pool_count);
        activity_count_eviction(&eviction, from, to);
        row->purges += eviction.purges;
        row->moves += eviction.moves;
        row->stall.moves += cost_of(&sim->out->board, &eviction).low.moves;
    }
}

void totals_change_pinned(simulation *sim, uint32_t id, int64_t bytes)
{
    const size_t row = sim->details.items[id].row;
    sim->totals->pinned.items[row] += (uint64_t)bytes;
    if (sim->counting && bytes > 0) {
        raise_to(&sim->out->objects.items[row].peak_pinned_bytes, sim->totals->pinned.items[row]);
    }
}

void totals_note_pinned(simulation *sim)
{
    for (size_t row = 0; row < sim->out->objects.count; row++) {
        raise_to(&sim->out->objects.items[row].peak_pinned_bytes, sim->totals->pinned.items[row]);
    }
}

void totals_finish(simulation *sim)
{
    for (uint32_t id = 1; id < sim->slots.count; id++) {
        totals_settle(sim, id);
    }
    for (size_t index = 0; index < sim->out->objects.count; index++) {
        object_result *row = &sim->out->objects.items[index];
        row->stall.storage = storage_seconds(&sim->out->board, row->loads, row->load_bytes);
    }
}

void totals_free(object_totals *totals)
{
    if (totals != NULL) {
        tdestroy(totals->block_rows, free);
        free(totals->pinned.items);
        free(totals);
    }
}
