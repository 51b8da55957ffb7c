#include "zonereplay/sim/object_totals.h"

#include <stdlib.h>

/* A row's bytes at the zone's peak are saved when they first change after it. */
typedef struct row_state {
    uint64_t pinned;
    uint64_t saved_peak; /* the peak that `bytes_at_peak` is of */
    uint32_t site;
} row_state;

typedef struct site_state {
    uint64_t pinned;
    uint64_t frames; /* that have ended while it had bytes pinned, */
    uint64_t until;  /* out of this many counted ones */
} site_state;

struct object_totals {
    double access_seconds[BOARD_MEMORIES_MAX][ACCESS_KINDS];
    double fill_seconds[BOARD_MEMORIES_MAX];
    double write_back_seconds[BOARD_MEMORIES_MAX];
    double rebuild_seconds[ACCESS_KINDS];
    GHashTable *block_rows; /* by site and name; for seats, by id and size */
    ARRAY_OF(row_state) rows;
    ARRAY_OF(site_state) sites; /* by name id */
    uint64_t peak;              /* of pinned payload */
};

object_totals *totals_create(const board *target)
{
    object_totals *totals = allocate(1, sizeof *totals);
    totals->block_rows = g_hash_table_new(NULL, NULL);
    for (size_t memory = 0; memory < board_memory_count(target); memory++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            memory_counts one = {0};
            one.accesses[kind] = 1;
            totals->access_seconds[memory][kind] =
                cost_in_memory(target, memory, &one).low.slow_tier;
        }
        const memory_counts fill = {.missed = {[BY_PROGRAM] = {.fills = 1}}};
        const memory_counts write_back = {.missed = {[BY_PROGRAM] = {.write_backs = 1}}};
        totals->fill_seconds[memory] = cost_in_memory(target, memory, &fill).low.slow_tier;
        totals->write_back_seconds[memory] =
            cost_in_memory(target, memory, &write_back).low.slow_tier;
    }
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        activity one = {0};
        activity_count_rebuild_accesses(&one, kind, 1);
        totals->rebuild_seconds[kind] = cost_of(target, &one).low.rebuilds;
    }
    return totals;
}

static size_t add_row(simulation *sim, const trace_object *object, bool cached)
{
    ARRAY_PUSH(&sim->totals->rows,
               (row_state){.saved_peak = sim->totals->peak, .site = object->site});
    ARRAY_EXTEND(&sim->totals->sites, (size_t)object->site + 1);
    ARRAY_PUSH(&sim->out->objects, (object_result){.site = sim_name(sim, object->site),
                                                   .name = sim_name(sim, object->name),
                                                   .cached = cached,
                                                   .visit_frame = sim->visit_frame});
    return sim->out->objects.count - 1;
}

static size_t row_by_key(simulation *sim, const trace_object *object, size_t key)
{
    void *row = NULL;
    if (!g_hash_table_lookup_extended(sim->totals->block_rows, GSIZE_TO_POINTER(key), NULL, &row)) {
        row = GSIZE_TO_POINTER(add_row(sim, object, false));
        g_hash_table_insert(sim->totals->block_rows, GSIZE_TO_POINTER(key), row);
    }
    return GPOINTER_TO_SIZE(row);
}

static bool keeps_seat(const simulation *sim, uint32_t id)
{
    const slot_detail *detail = &sim->details.items[id];
    const object_result *row =
        detail->row < sim->out->objects.count ? &sim->out->objects.items[detail->row] : NULL;
    return row != NULL && row->id == id && row->size == detail->object.size &&
           row->visit_frame == sim->visit_frame;
}

static size_t row_of(simulation *sim, uint32_t id)
{
    const trace_object *object = &sim->details.items[id].object;
    if (sim->config->seating != NULL) {
        return keeps_seat(sim, id) ? sim->details.items[id].row
                                   : row_by_key(sim, object, (size_t)object->size << 32 | id);
    }
    const size_t names = (size_t)object->site * (TRACE_NAMES_MAX + 1) + object->name;
    return sim->slots.items[id].cached
               ? add_row(sim, object, true)
               : row_by_key(sim, object, names * (REGIONS + 1) + sim->details.items[id].part);
}

void totals_add_id(simulation *sim, uint32_t id)
{
    slot_detail *detail = &sim->details.items[id];
    detail->row = row_of(sim, id);
    detail->settled_frame = sim->out->frames;
    sim->out->objects.items[detail->row].id = id;
    sim->out->objects.items[detail->row].part = detail->part;
    sim->out->objects.items[detail->row].begins_late |= sim->frame > 0;
    sim->out->objects.items[detail->row].mapped =
        sim->slots.items[id].elsewhere && sim->slots.items[id].pool == sim->out->board.pool_count;
    raise_to(&sim->out->objects.items[detail->row].size, detail->object.size);
}

size_t totals_follow_seat(simulation *sim, uint32_t id)
{
    totals_settle(sim, id);
    totals_add_id(sim, id);
    return sim->details.items[id].row;
}

void totals_forget_seats(simulation *sim)
{
    g_hash_table_remove_all(sim->totals->block_rows);
}

object_result *totals_row(simulation *sim, uint32_t id)
{
    const bool open = sim->totals != NULL && sim->counting;
    return open ? &sim->out->objects.items[sim->details.items[id].row] : NULL;
}

void totals_add_accesses(simulation *sim, uint32_t id, size_t pool, const trace_counts *counts,
                         int64_t times)
{
    if (times == 0 || !sim->out->run.has_accesses) {
        return;
    }
    object_result *row = &sim->out->objects.items[sim->details.items[id].row];
    uint64_t all = 0;
    uint32_t reads = 0;
    double seconds = row->stall.slow_tier;
#pragma GCC unroll 6
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        all += counts->of[kind];
        reads |= access_writes(kind) ? 0 : counts->of[kind];
        seconds +=
            (double)counts->of[kind] * (double)times * sim->totals->access_seconds[pool][kind];
    }
    row->accesses += all * (uint64_t)times;
    row->slow_accesses += pool > 0 ? all * (uint64_t)times : 0;
    row->was_read |= reads != 0;
    row->stall.slow_tier = seconds;
}

void totals_note_resize(simulation *sim, uint32_t id)
{
    if (sim->totals != NULL) {
        raise_to(&sim->out->objects.items[sim->details.items[id].row].size,
                 sim->slots.items[id].size);
    }
}

void totals_note_usage(simulation *sim, const trace_event *event)
{
    if (sim->totals != NULL) {
        const slot_detail *detail = &sim->details.items[event->id];
        object_result *row = &sim->out->objects.items[detail->row];
        row->usage |= event->tag;
        raise_to(&row->used_bytes, MIN(event->value, detail->object.size));
        row->has_usage = true;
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

void totals_settle_all(simulation *sim)
{
    for (uint32_t id = 1; id < sim->slots.count; id++) {
        totals_settle(sim, id);
    }
}

void totals_add_past_misses(simulation *sim, uint32_t id, size_t memory, double fills,
                            double write_backs)
{
    object_result *row = &sim->out->objects.items[sim->details.items[id].row];
    row->line_fills += fills;
    row->stall.slow_tier += fills * sim->totals->fill_seconds[memory] +
                            write_backs * sim->totals->write_back_seconds[memory];
}

void totals_add_misses(simulation *sim, uint32_t id, size_t memory, double fills,
                       double write_backs)
{
    if (sim->counting) {
        totals_add_past_misses(sim, id, memory, fills, write_backs);
    }
}

void totals_add_eviction(simulation *sim, uint32_t id, const activity *eviction)
{
    object_result *row = totals_row(sim, id);
    if (row != NULL && eviction->moves > 0) {
        row->moves += eviction->moves;
        row->moved_bytes += eviction->moved_bytes;
        row->stall.moves += cost_of(&sim->out->board, eviction).low.moves;
    }
}

void totals_add_rebuild_step(simulation *sim, uint32_t id, const trace_counts *counts)
{
    object_result *row = totals_row(sim, id);
    for (access_kind kind = 0; row != NULL && sim->out->run.has_accesses && kind < ACCESS_KINDS;
         kind++) {
        row->stall.rebuilds += counts->of[kind] * sim->totals->rebuild_seconds[kind];
    }
}

/* Brings the row up to date, before its pinned bytes change. */
static void settle_row(simulation *sim, size_t index)
{
    row_state *const state = &sim->totals->rows.items[index];
    object_result *const row = &sim->out->objects.items[index];
    if (state->saved_peak != sim->totals->peak && row->part == REGION_ZONE) {
        state->saved_peak = sim->totals->peak;
        row->bytes_at_peak = state->pinned;
    }
    site_state *const site = &sim->totals->sites.items[state->site];
    site->frames += site->pinned > 0 ? sim->out->frames - site->until : 0;
    site->until = sim->out->frames;
    row->pinned_frames = site->frames;
}

static void follow_peak(simulation *sim)
{
    if (sim->pinned_payload > sim->totals->peak) {
        sim->totals->peak = sim->pinned_payload;
        sim->out->peak_frame = sim->frame;
    }
}

void totals_change_pinned(simulation *sim, uint32_t id, int64_t bytes)
{
    const size_t index = sim->details.items[id].row;
    row_state *const state = &sim->totals->rows.items[index];
    settle_row(sim, index);
    sim->out->objects.items[index].is_of_level |=
        class_of_tag(sim->slots.items[id].tag) == CLASS_LEVEL;
    state->pinned += (uint64_t)bytes;
    sim->totals->sites.items[state->site].pinned += (uint64_t)bytes;
    if (sim->counting && bytes > 0) {
        raise_to(&sim->out->objects.items[index].peak_pinned_bytes, state->pinned);
        follow_peak(sim);
    }
}

void totals_note_pinned(simulation *sim)
{
    for (size_t row = 0; row < sim->out->objects.count; row++) {
        raise_to(&sim->out->objects.items[row].peak_pinned_bytes,
                 sim->totals->rows.items[row].pinned);
    }
    follow_peak(sim);
}

void totals_finish(simulation *sim)
{
    totals_settle_all(sim);
    for (size_t index = 0; index < sim->out->objects.count; index++) {
        object_result *row = &sim->out->objects.items[index];
        settle_row(sim, index);
        row->stall.storage = storage_seconds(&sim->out->board, row->loads, row->load_bytes);
    }
}

void totals_free(object_totals *totals)
{
    if (totals != NULL) {
        g_hash_table_destroy(totals->block_rows);
        free(totals->rows.items);
        free(totals->sites.items);
        free(totals);
    }
}
