#include "probe/outside.h"

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/memory.h"

enum { PLACE_ALIGNMENT = 8 };

outside_table outside;

static outside_counter counting;
static outside_object *scattered; /* the nameless constants, or the object that stands for none */
static uint32_t next_place;

static uintptr_t granule_below(uintptr_t address)
{
    return address / ACCESS_GRANULE * ACCESS_GRANULE;
}

static trace_counts *counts_of(outside_object *it)
{
    return it->pool_bytes == 0 ? counting.counts_for(it) : ACCESS_WATCHED;
}

/* A granule that a static object fills only in part is left to the watcher. */
static void assign_counts(outside_object *it)
{
    const uintptr_t end = it->start + it->span;
    access_assign((void *)it->start, it->span, counts_of(it));
    if (it->part != REGION_HEAP && it->start != granule_below(it->start)) {
        access_assign((void *)it->start, 1, ACCESS_WATCHED);
    }
    if (it->part != REGION_HEAP && end != granule_below(end)) {
        access_assign((void *)end, 1, ACCESS_WATCHED);
    }
}

void outside_assign_counts(void)
{
    assign_counts(scattered); /* first, as others lie inside its span */
    for (uint32_t i = 0; i < outside.present_count; i++) {
        outside_object *const it = &outside.objects[outside.present[i]];
        if (it != scattered) {
            assign_counts(it);
        }
    }
}

static void give_place(outside_object *it)
{
    it->place = next_place;
    next_place += (it->size + PLACE_ALIGNMENT - 1) / PLACE_ALIGNMENT * PLACE_ALIGNMENT;
}

static outside_object *add(uint32_t id, outside_object object)
{
    object.index = outside.present_count++;
    outside.present[object.index] = id;
    outside.objects[id] = object;
    return &outside.objects[id];
}

void outside_start(const outside_counter *counter)
{
    const uint32_t count = briefing.head.static_count;
    counting = *counter;
    owners_start(count + WIRE_CODE_AND_STACK_IDS);
    outside.objects = probe_map((TRACE_ID_MAX + 1) * sizeof *outside.objects);
    outside.present = probe_map(TRACE_ID_MAX * sizeof *outside.present);
    scattered = outside.objects;
    for (const wire_static *it = briefing.statics; it < briefing.statics + count; it++) {
        outside_object *const added =
            add(outside.present_count + 1,
                (outside_object){
                    .start = it->start, .size = it->size, .span = it->span, .part = it->region});
        give_place(added);
        scattered = it->span != it->size ? added : scattered;
    }
    /* Backwards, so that a granule is known by its first object. */
    for (uint32_t id = count; id > 0; id--) {
        owners_assign(outside.objects[id].start, outside.objects[id].span, id);
    }
    outside_assign_counts();
}

outside_object *outside_search(uintptr_t address)
{
    outside_object *it = &outside.objects[owner_at(address)];
    if (it->part == REGION_HEAP) {
        return it;
    }
    for (; it != scattered && it->start != 0 && it->start <= address; it++) {
        if (address - it->start < it->size) {
            return it;
        }
    }
    return address - scattered->start < scattered->span ? scattered : outside.objects;
}

void outside_leave_out(uintptr_t start, size_t size)
{
    for (uint32_t i = 0; i < outside.present_count; i++) {
        outside_object *const it = &outside.objects[outside.present[i]];
        const uintptr_t low = start > it->start ? start : it->start;
        const uintptr_t end = it->start + it->size;
        const uintptr_t high = start + size < end ? start + size : end;
        if (low < high) {
            const wire_pool_part part = {it->number, high - low};
            probe_send_data(WIRE_POOL, 0, outside_id(it), &part, sizeof part);
            it->pool_bytes += part.size;
            assign_counts(it);
        }
    }
}

/* Takes the block's granules away, but for those of its first `kept` bytes. */
static void lift(const outside_object *block, size_t kept)
{
    if (kept < block->span) {
        owners_assign(block->start + kept, block->span - kept, 0);
        access_assign((void *)(block->start + kept), block->span - kept, NULL);
    }
}

/* Gives it those that it has not kept. */
static void lay(outside_object *block, void *start, size_t size, size_t kept)
{
    block->start = (uintptr_t)start;
    block->size = size;
    block->span = size > 0 ? size : 1;
    give_place(block);
    if (kept < block->span) {
        owners_assign(block->start + kept, block->span - kept, outside_id(block));
        access_assign((void *)(block->start + kept), block->span - kept, counts_of(block));
    }
}

outside_object *outside_add_block(void *start, size_t size, uint32_t number)
{
    outside_object *const it =
        add(owners_new_id(), (outside_object){.number = number, .part = REGION_HEAP});
    lay(it, start, size, 0);
    if (counting.after_start != NULL) {
        counting.after_start(it);
    }
    return it;
}

void outside_resize_block(outside_object *block, void *start, size_t size)
{
    const size_t common = size < block->span ? size : block->span;
    const size_t kept =
        (uintptr_t)start == block->start ? granule_below(common + ACCESS_GRANULE - 1) : 0;
    if (counting.before_resize != NULL) {
        counting.before_resize(block, start, size, kept);
    }
    lift(block, kept);
    lay(block, start, size, kept);
}

void outside_end_block(outside_object *block)
{
    if (counting.before_end != NULL) {
        counting.before_end(block);
    }
    lift(block, 0);
    const uint32_t last = outside.present[--outside.present_count];
    outside.present[block->index] = last;
    outside.objects[last].index = block->index;
    block->start = 0;
    id_give_back(&owners.ids, outside_id(block));
}
