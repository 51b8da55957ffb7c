#include "zonetrace/launch/stack_frames.h"

#include <dwarf.h>

#include "zonetrace/launch/scopes.h"

/* As Arm's calling convention has it: r4 to r11 and the return address, aligned to 8. */
enum { SAVED_REGISTER_BYTES = 9 * 4, FRAME_ALIGNMENT = 8 };

typedef struct slot {
    int64_t start, end;
} slot;

typedef ARRAY_OF(slot) slot_list;

static bool size_of_aggregate(Dwarf_Die *variable, Dwarf_Word *size)
{
    Dwarf_Die type;
    const int tag = type_of(variable, &type);
    return (tag == DW_TAG_array_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
            tag == DW_TAG_class_type) &&
           dwarf_aggregate_size(&type, size) == 0;
}

static slot_list list_slots(const Dwarf_Die *function)
{
    slot_list slots = {0};
    const die_list inside = list_scope(function);
    for (Dwarf_Die *it = inside.items; it < inside.items + inside.count; it++) {
        const Dwarf_Op *place = fixed_location(it);
        Dwarf_Word size = 0;
        if (place != NULL && place->atom != DW_OP_addr && size_of_aggregate(it, &size)) {
            const int64_t start = (int64_t)place->number;
            ARRAY_PUSH(&slots, (slot){start, start + (int64_t)size});
        }
    }
    free(inside.items);
    return slots;
}

static int by_start(const void *a, const void *b)
{
    return COMPARE(((const slot *)a)->start, ((const slot *)b)->start);
}

/* Variables that never live at the same time share their bytes. */
uint32_t frame_bytes(Dwarf_Die *function)
{
    slot_list slots = list_slots(function);
    ARRAY_SORT(&slots, by_start);
    int64_t bytes = SAVED_REGISTER_BYTES;
    int64_t covered = INT64_MIN;
    for (size_t i = 0; i < slots.count; i++) {
        bytes += MAX(0, slots.items[i].end - MAX(covered, slots.items[i].start));
        covered = MAX(covered, slots.items[i].end);
    }
    free(slots.items);
    return (uint32_t)(bytes + FRAME_ALIGNMENT - 1) / FRAME_ALIGNMENT * FRAME_ALIGNMENT;
}
