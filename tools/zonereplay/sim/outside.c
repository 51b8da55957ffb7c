#include "zonereplay/sim/outside.h"

#include "zonereplay/sim/heap_extent.h"
#include "zonereplay/sim/image_match.h"
#include "zonereplay/sim/object_totals.h"

typedef struct outside_block {
    bool is_live;
    bool is_counted; /* a firmware's own sizes stand in for the recorded ones */
    bool has_row;
    whereabouts where;
    uint32_t size;
    bool has_offset;
    uint64_t offset; /* in the heap_extent */
} outside_block;

struct outside_state {
    ARRAY_OF(outside_block) blocks; /* by id */
    heap_extent *heap;              /* NULL unless it is wanted */
};

static whereabouts in_section(const simulation *sim, const image_section *section)
{
    const size_t memory = image_memory_of(section, &sim->out->board);
    const bool in_flash = memory == sim->out->board.pool_count;
    return (whereabouts){.memory = memory,
                         .part = in_flash && section->part == REGION_DATA ? REGION_CONSTANTS
                                                                          : section->part};
}

static void count_image(simulation *sim, const firmware_image *image)
{
    uint64_t bytes[NO_MEMORY + 1][REGIONS] = {0};
    g_autofree whereabouts *places = allocate(image->sections.count + 1, sizeof *places);
    for (size_t i = 0; i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        if (section->part > REGION_DATA) {
            continue;
        }
        places[i] = in_section(sim, section);
        const bool is_stored = !section->is_blank || places[i].memory != sim->out->board.pool_count;
        bytes[places[i].memory][places[i].part] += is_stored ? section->size : 0;
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        const image_symbol *symbol = &image->symbols.items[i];
        whereabouts where = places[symbol->section];
        uint64_t *const linked = &bytes[where.memory][where.part];
        *linked -= MIN(symbol->size, *linked);
        supposed_apply(sim->supposed, &sim->out->board, symbol->file, symbol->name, &where);
        bytes[where.memory][where.part] +=
            where.is_left_out ? 0 : MIN(symbol->size, where.size_limit);
    }
    const bool recorded = sim->out->outside.recorded;
    for (size_t memory = 0; memory <= NO_MEMORY; memory++) {
        for (region part = 0; part <= REGION_DATA; part++) {
            outside_note(&sim->out->outside, part, memory, bytes[memory][part], 1);
        }
    }
    sim->out->outside.recorded = recorded;
    sim->out->outside.from_file = true;
    sim->out->symbols = image->match;
}

void outside_start(simulation *sim)
{
    sim->outside = allocate(1, sizeof *sim->outside);
    sim->outside->heap = sim->config->want_extent ? extent_create() : NULL;
    sim->out->outside.heap_limit = sim->config->variant.heap_limit;
    if (sim->config->variant.image != NULL) {
        count_image(sim, sim->config->variant.image);
    }
}

void outside_free(outside_state *state)
{
    if (state != NULL) {
        extent_free(state->heap);
        free(state->blocks.items);
        free(state);
    }
}

static uint32_t size_of(const outside_block *block)
{
    return block->where.is_left_out ? 0 : MIN(block->size, block->where.size_limit);
}

static void count(simulation *sim, uint32_t id, int sign)
{
    const outside_block *block = &sim->outside->blocks.items[id];
    if (block->is_counted && !block->where.is_left_out) {
        outside_note(&sim->out->outside, block->where.part,
                     block->where.in_heap ? NO_MEMORY : block->where.memory, size_of(block), sign);
    }
    if (block->has_row && sim->phase != PHASE_ENDED) {
        totals_change_pinned(sim, id, (int64_t)sign * size_of(block));
    }
}

static void take_offset(simulation *sim, outside_block *block)
{
    const uint64_t bytes = heap_chunk_for(size_of(block));
    block->offset = extent_take(sim->outside->heap, bytes);
    raise_to(&sim->out->outside.heap_extent, block->offset + bytes);
}

whereabouts outside_begin(simulation *sim, const trace_event *event)
{
    const sim_variant *variant = &sim->config->variant;
    const region part = event->tag;
    const bool is_linked = variant->image != NULL && part <= REGION_DATA;
    const image_symbol *symbol =
        is_linked ? image_find(variant->image, trace_reader_name(sim->names, event->object->name))
                  : NULL;
    const bool in_heap = part == REGION_HEAP && variant->malloc_in_zone;
    whereabouts where = {.in_heap = in_heap,
                         .memory = in_heap ? NO_MEMORY : board_home(&sim->out->board, part),
                         .part = part};
    if (symbol != NULL) {
        where = in_section(sim, &variant->image->sections.items[symbol->section]);
    }
    supposed_apply_to(sim, event->object, &where);
    sim->out->outside.recorded = true;
    ARRAY_EXTEND(&sim->outside->blocks, (size_t)event->id + 1);
    outside_block *block = &sim->outside->blocks.items[event->id];
    *block = (outside_block){true, !is_linked, .where = where, .size = event->object->size};
    block->has_offset =
        sim->outside->heap != NULL && part == REGION_HEAP && !in_heap && !where.is_supposed;
    if (block->has_offset) {
        block->is_counted = false;
        take_offset(sim, block);
    }
    count(sim, event->id, 1);
    return where;
}

void outside_count_row(simulation *sim, uint32_t id)
{
    outside_block *block = &sim->outside->blocks.items[id];
    block->has_row = sim->totals != NULL;
    if (block->has_row) {
        totals_change_pinned(sim, id, size_of(block));
    }
}

void outside_follow(simulation *sim, const trace_event *event)
{
    if ((event->kind != TRACE_RESIZE && event->kind != TRACE_FREE) ||
        event->id >= sim->outside->blocks.count || !sim->outside->blocks.items[event->id].is_live) {
        return;
    }
    outside_block *block = &sim->outside->blocks.items[event->id];
    const outside_block before = *block;
    count(sim, event->id, -1);
    block->is_live = event->kind == TRACE_RESIZE;
    block->size = event->value;
    if (block->is_live) {
        count(sim, event->id, 1);
    }
    if (block->has_offset) {
        if (block->is_live) {
            take_offset(sim, block);
        }
        extent_give(sim->outside->heap, before.offset, heap_chunk_for(size_of(&before)));
    }
}
