#include "zonereplay/sim/awake.h"

#include "zonereplay/sim/fetch_ahead.h"
#include "zonereplay/sim/line_model.h"
#include "zonereplay/sim/object_totals.h"

enum { FEW_IDS = 64, FRAMES_BEFORE_SLEEP = 32, IDS_WOKEN_A_FRAME = 64 };

/* Sleepers miss otherwise once a cache's working set is this many times larger or smaller. */
static const float telling_change = 1.5F;

/* `sign` is 1 as the id falls asleep, and -1 as it wakes. */
static void count_sleeper(line_model *model, const id_lines *item, double sign)
{
    memory_lines *sums = &model->memories[item->memory];
    sums->asleep_misses[MISS_FILL] += sign * item->latest.missed[MISS_FILL];
    sums->asleep_misses[MISS_WRITE_BACK] += sign * item->latest.missed[MISS_WRITE_BACK];
    sums->asleep_lines += sign * item->latest.lines;
}

static void start_sleep(simulation *sim, id_lines *item)
{
    item->status = ID_ASLEEP;
    item->asleep_since = sim->out->frames + sim->counting;
    count_sleeper(sim->lines, item, 1);
}

static void book_sleep(simulation *sim, uint32_t id)
{
    id_lines *item = &sim->lines->ids.items[id];
    if (sim->totals != NULL && sim->out->frames > item->asleep_since) {
        const double frames = (double)(sim->out->frames - item->asleep_since);
        totals_add_past_misses(sim, id, item->memory, frames * item->latest.missed[MISS_FILL],
                               frames * item->latest.missed[MISS_WRITE_BACK]);
        item->asleep_since = sim->out->frames;
    }
}

static void end_sleep(simulation *sim, uint32_t id)
{
    id_lines *item = &sim->lines->ids.items[id];
    count_sleeper(sim->lines, item, -1);
    occupancy_catch_up(&item->history.occupancy, pressure_on(sim, item->memory));
    book_sleep(sim, id);
}

void awake_book_sleepers(simulation *sim)
{
    for (uint32_t id = 1; id < sim->lines->ids.count; id++) {
        if (sim->lines->ids.items[id].status == ID_ASLEEP) {
            book_sleep(sim, id);
        }
    }
}

void awake_add(simulation *sim, uint32_t id)
{
    id_lines *item = &sim->lines->ids.items[id];
    item->quiet_frames = 0;
    if (item->status == ID_ASLEEP) {
        end_sleep(sim, id);
    }
    if (item->status != ID_AWAKE) {
        item->status = ID_AWAKE;
        ARRAY_PUSH(&sim->lines->awake, id);
    }
}

void awake_charge_sleepers(simulation *sim)
{
    for (size_t memory = 0; memory < board_memory_count(&sim->out->board); memory++) {
        memory_lines *sums = &sim->lines->memories[memory];
        sums->unbooked[MISS_FILL] += MAX(sums->asleep_misses[MISS_FILL], 0);
        sums->unbooked[MISS_WRITE_BACK] += MAX(sums->asleep_misses[MISS_WRITE_BACK], 0);
        sums->frame_lines += sums->asleep_lines;
    }
}

void awake_thin_out(simulation *sim)
{
    line_model *model = sim->lines;
    const bool are_many = model->awake.count > FEW_IDS;
    size_t kept = 0;
    for (size_t i = 0; i < model->awake.count; i++) {
        const uint32_t id = model->awake.items[i];
        fetch_awake_ahead(sim, i);
        id_lines *item = &model->ids.items[id];
        if (item->latest.lines == 0) {
            item->status = ID_UNUSED;
        } else if (are_many && ++item->quiet_frames >= FRAMES_BEFORE_SLEEP) {
            start_sleep(sim, item);
        } else {
            model->awake.items[kept++] = id;
        }
    }
    model->awake.count = kept;
}

void awake_follow_pressure(simulation *sim)
{
    line_model *model = sim->lines;
    bool has_changed = false;
    for (size_t i = 0; i < BOARD_CACHES_MAX; i++) {
        const float now = model->pressures[i].working_set;
        const float then = model->slept_working_sets[i];
        has_changed |= now > telling_change * then || then > telling_change * now;
    }
    if (!has_changed || sim->frame < model->next_waking) {
        return;
    }
    model->next_waking = sim->frame + model->ids.count / IDS_WOKEN_A_FRAME;
    for (size_t i = 0; i < BOARD_CACHES_MAX; i++) {
        model->slept_working_sets[i] = model->pressures[i].working_set;
    }
    awake_add_sleepers(sim);
}

void awake_add_sleepers(simulation *sim)
{
    for (uint32_t id = 1; id < sim->lines->ids.count; id++) {
        if (sim->lines->ids.items[id].status == ID_ASLEEP) {
            awake_add(sim, id);
        }
    }
}
