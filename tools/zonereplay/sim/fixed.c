#include "zonereplay/sim/fixed.h"

static uint32_t in_whole_grains(uint32_t size)
{
    return (size + TRACE_GRAIN - 1) / TRACE_GRAIN * TRACE_GRAIN;
}

static uint32_t take_room(simulation *sim, size_t memory, uint32_t size)
{
    const board *target = &sim->out->board;
    const uint32_t start = sim->beyond_pool[memory];
    sim->beyond_pool[memory] += in_whole_grains(size);
    return memory == target->pool_count
               ? start
               : in_whole_grains(target->pools[memory].size) + start % OUTSIDE_BYTES_MAX;
}

void fixed_place(simulation *sim, uint32_t id, const whereabouts *where)
{
    slot *item = &sim->slots.items[id];
    item->elsewhere = true;
    item->charged_class = where->part != REGION_ZONE ? CLASS_OUTSIDE : CLASS_STATIC;
    item->drops_writes = where->memory == sim->out->board.pool_count && !item->cached;
    if (where->memory != NO_MEMORY) {
        item->was_placed = true;
        item->pool = item->charged_pool = (uint8_t)where->memory;
        item->start = take_room(sim, where->memory, item->size);
    }
}

void fixed_read_flash(simulation *sim, uint32_t bytes)
{
    const size_t flash = sim->out->board.pool_count;
    memory_counts *counts = &sim->this_frame.memories[flash];
    counts->accesses[ACCESS_READ_32] += words_in(bytes);
    meter_touch(&sim->meter, flash, take_room(sim, flash, bytes), bytes, false,
                &counts->missed[BY_PROGRAM]);
}
