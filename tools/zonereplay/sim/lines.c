#include "zonereplay/sim/lines.h"

#include "zonereplay/sim/fetch_ahead.h"
#include "zonereplay/sim/id_misses.h"
#include "zonereplay/sim/line_model.h"
#include "zonereplay/sim/object_totals.h"

line_model *lines_create(const meter *metering)
{
    line_model *model = allocate(1, sizeof *model);
    for (size_t i = 0; i < BOARD_CACHES_MAX; i++) {
        const line_cache *cache = &metering->caches[i];
        model->pressures[i].capacity = in_trace_lines(cache, (float)cache_line_count(cache));
    }
    return model;
}

void lines_free(line_model *model)
{
    if (model != NULL) {
        free(model->ids.items);
        free(model->awake.items);
        free(model);
    }
}

void lines_add_id(simulation *sim, uint32_t id)
{
    if (sim->lines != NULL) {
        ARRAY_EXTEND(&sim->lines->ids, (size_t)id + 1);
        id_lines *item = &sim->lines->ids.items[id];
        *item = (id_lines){
            .memory = BOARD_MEMORIES_MAX, .status = item->status, .first_grain = UINT32_MAX};
    }
}

void lines_begin_sample(simulation *sim, uint32_t weight, bool typical)
{
    line_model *model = sim->lines;
    if (model == NULL) {
        return;
    }
    for (size_t i = 0; model->follows_gap && i < sim->out->board.cache_count; i++) {
        cache_empty(&sim->meter.caches[i]);
    }
    model->follows_gap = false;
    if (weight > 0) {
        model->role = typical ? FRAME_TYPICAL : FRAME_MEASURED;
    } else if (model->role == FRAME_UNSAMPLED) {
        model->role = FRAME_WARMING;
    }
    /* A frame that starts by warming may go on to load a level. Then all of it counts. */
    model->weight = model->role == FRAME_WARMING && !typical ? 1 : weight;
}

void line_model_touch(simulation *sim, const trace_event *event)
{
    id_lines *item = &sim->lines->ids.items[event->id];
    const slot *place = &sim->slots.items[event->id];
    const trace_touch touch = event->touch;
    item->first_grain = MIN(item->first_grain, touch.first);
    item->end_grain =
        MAX(item->end_grain, touch.first + (touch.times - 1U) * touch.stride + touch.length);
    if (!is_behind_cache(sim, place, place->pool)) {
        return;
    }
    awake_add(sim, event->id);
    if (item->sampled_memory != place->pool) {
        id_misses_leave_memory(sim, event->id);
        item->sampled_memory = place->pool;
    }
    const metered_memory *memory = &sim->meter.memories[place->pool];
    sample_play(&item->sample, memory->cache, memory->address + place->start, event,
                sim->lines->weight);
}

static void stream_bytes(simulation *sim, uint32_t id, uint32_t bytes, bool write)
{
    const slot *place = &sim->slots.items[id];
    misses missed = {0};
    meter_touch(&sim->meter, place->pool, place->start, bytes, write, &missed);
    misses *sum = &sim->this_frame.memories[place->pool].missed[BY_PROGRAM];
    sum->fills += missed.fills;
    sum->write_backs += missed.write_backs;
    if (sim->totals != NULL) {
        totals_add_misses(sim, id, place->pool, (double)missed.fills, (double)missed.write_backs);
    }
}

void lines_stream(simulation *sim, uint32_t id, const trace_counts *counts)
{
    const slot *place = &sim->slots.items[id];
    if (sim->lines == NULL || !is_behind_cache(sim, place, place->pool)) {
        return;
    }
    uint64_t read = 0;
    uint64_t written = 0;
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        const uint64_t bytes = (uint64_t)counts->of[kind] * access_bytes(kind);
        *(access_writes(kind) ? &written : &read) += bytes;
    }
    written = MIN(written, place->size);
    stream_bytes(sim, id, (uint32_t)MIN(read, place->size), false);
    stream_bytes(sim, id, (uint32_t)written, true);
    if (written > 0 && !sim->meter.memories[place->pool].cache->writes_through) {
        id_lines *item = &sim->lines->ids.items[id];
        const float lines = (float)written / TRACE_LINE;
        awake_add(sim, id);
        follow_memory(item, place->pool);
        occupancy_update(&item->history.occupancy, pressure_on(sim, place->pool), lines, lines);
    }
}

void lines_end_block(simulation *sim, uint32_t id)
{
    if (sim->lines == NULL) {
        return;
    }
    awake_add(sim, id);
    if (sim->lines->role == FRAME_TYPICAL) {
        id_misses_teach_peers(sim, id);
    }
    id_misses_settle(sim, id);
}

/* Each id's rates lean on those of its peers, so the peers learn first. */
static void end_sample(simulation *sim)
{
    line_model *model = sim->lines;
    const bool typical = model->role == FRAME_TYPICAL;
    for (size_t i = 0; typical && i < model->awake.count; i++) {
        id_misses_teach_peers(sim, model->awake.items[i]);
    }
    for (size_t memory = 0; memory < BOARD_MEMORIES_MAX; memory++) {
        for (peer_kind kind = 0; kind < PEER_KINDS; kind++) {
            peers_end_sample(&model->memories[memory].peers[kind], typical);
        }
    }
    for (size_t i = 0; typical && i < model->awake.count; i++) {
        id_misses_learn(sim, model->awake.items[i]);
    }
}

static uint64_t take_whole(double *amount)
{
    const uint64_t whole = (uint64_t)*amount;
    *amount -= (double)whole;
    return whole;
}

static void book_misses(simulation *sim, size_t memory)
{
    line_model *model = sim->lines;
    memory_lines *sums = &model->memories[memory];
    misses *missed = sim->this_frame.memories[memory].missed;
    const uint64_t fills = take_whole(&sums->unbooked[MISS_FILL]);
    missed[BY_PROGRAM].fills += fills;
    missed[BY_PROGRAM].write_backs += take_whole(&sums->unbooked[MISS_WRITE_BACK]);

    const line_cache *cache = sim->meter.memories[memory].cache;
    cache_pressure *pressure = pressure_on(sim, memory);
    for (actor who = 0; who < ACTORS; who++) {
        pressure->filled += in_trace_lines(cache, (float)missed[who].fills);
    }
    pressure->working_set += (float)sums->frame_lines;
    sums->frame_lines = 0;
    /* The program's lines push out those of loads, moves and the allocator, sampled or not. */
    if (model->role == FRAME_UNSAMPLED) {
        uint64_t *unplayed = &model->unplayed_fills[cache_index(sim, memory)];
        *unplayed = cache_age(cache, *unplayed + fills);
    }
}

void lines_end_frame(simulation *sim)
{
    line_model *model = sim->lines;
    if (model == NULL) {
        return;
    }
    if (model->role >= FRAME_MEASURED) {
        end_sample(sim);
    }
    awake_follow_pressure(sim);
    awake_charge_sleepers(sim);
    for (size_t i = 0; i < model->awake.count; i++) {
        fetch_awake_ahead(sim, i);
        id_misses_settle(sim, model->awake.items[i]);
    }
    awake_thin_out(sim);
    for (size_t i = 0; i < BOARD_CACHES_MAX; i++) {
        model->pressures[i].working_set = 0;
        model->pressures[i].frames++;
    }
    for (size_t memory = 0; memory < board_memory_count(&sim->out->board); memory++) {
        if (sim->meter.memories[memory].cache != NULL) {
            book_misses(sim, memory);
        }
    }
    model->follows_gap = model->role == FRAME_UNSAMPLED;
    model->role = FRAME_UNSAMPLED;
}

void lines_finish(simulation *sim)
{
    if (sim->lines != NULL) {
        awake_add_sleepers(sim);
    }
}

double lines_heat(const simulation *sim, uint32_t id)
{
    return sim->lines != NULL ? id_misses_heat(sim, id) : (double)sim->slots.items[id].rate_total;
}
