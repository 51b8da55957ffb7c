/* The heap's blocks, as observers see them. */
#include "zonereplay/sim/lines.h"

sim_block describe_block(const simulation *sim, uint32_t id)
{
    const slot *item = &sim->slots.items[id];
    const slot_detail *detail = &sim->details.items[id];
    return (sim_block){.id = id,
                       .site = detail->object.site,
                       .name = detail->object.name,
                       .row = (uint32_t)detail->row,
                       .size = item->size,
                       .offset = detail->offset,
                       .span = item->span,
                       .pool = item->pool,
                       .tag = item->tag,
                       .cached = item->cached,
                       .owned = detail->object.owned,
                       .was_resized = detail->was_resized,
                       .heat = lines_heat(sim, id)};
}

bool sim_find_block(const simulation *sim, uint32_t id, sim_block *block)
{
    const bool is_in_heap = sim->slots.items[id].payload != NULL;
    if (is_in_heap) {
        *block = describe_block(sim, id);
    }
    return is_in_heap;
}

static int by_address(const void *a, const void *b)
{
    const sim_block *left = a;
    const sim_block *right = b;
    return left->pool != right->pool ? left->pool - right->pool
                                     : COMPARE(left->offset, right->offset);
}

const sim_block *sim_blocks_by_id(simulation *sim, size_t *count)
{
    sim->listing.count = 0;
    for (uint32_t id = 1; id < sim->slots.count; id++) {
        if (sim->slots.items[id].payload != NULL) {
            ARRAY_PUSH(&sim->listing, describe_block(sim, id));
        }
    }
    *count = sim->listing.count;
    return sim->listing.items;
}

const sim_block *sim_blocks(simulation *sim, size_t *count)
{
    sim_blocks_by_id(sim, count);
    ARRAY_SORT(&sim->listing, by_address);
    return sim->listing.items;
}
