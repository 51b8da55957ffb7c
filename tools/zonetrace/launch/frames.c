#include "zonetrace/launch/frames.h"

#include <dwarf.h>

#include "common/support/memory.h"

/* As Arm's calling convention has it: r4 to r11 and the return address, aligned to 8. */
enum { SAVED_REGISTER_BYTES = 9 * 4, FRAME_ALIGNMENT = 8 };

typedef struct slot {
    int64_t start, end;
} slot;

typedef ARRAY_OF(slot) slot_list;

static bool size_of_aggregate(Dwarf_Die *variable, Dwarf_Word *size)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (dwarf_formref_die(dwarf_attr_integrate(variable, DW_AT_type, &attribute), &type) == NULL ||
        dwarf_peel_type(&type, &type) != 0) {
        return false;
    }
    const int tag = dwarf_tag(&type);
    return (tag == DW_TAG_array_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
            tag == DW_TAG_class_type) &&
           dwarf_aggregate_size(&type, size) == 0;
}

static void list_slots(Dwarf_Die *scope, slot_list *slots)
{
    Dwarf_Die child;
    for (int more = dwarf_child(scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        Dwarf_Op *place = tag == DW_TAG_variable ? fixed_location(&child) : NULL;
        Dwarf_Word size = 0;
        if (place != NULL && place->atom != DW_OP_addr && size_of_aggregate(&child, &size)) {
            const int64_t start = (int64_t)place->number;
            ARRAY_PUSH(slots, (slot){start, start + (int64_t)size});
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
            list_slots(&child, slots);
        }
    }
}

Dwarf_Op *fixed_location(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *place = NULL;
    size_t length = 0;
    return dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &place, &length) ==
                       0 &&
                   length == 1 &&
                   (place->atom == DW_OP_addr || place->atom == DW_OP_fbreg ||
                    (place->atom >= DW_OP_breg0 && place->atom <= DW_OP_breg31))
               ? place
               : NULL;
}

static int by_start(const void *a, const void *b)
{
    return COMPARE(((const slot *)a)->start, ((const slot *)b)->start);
}

/* Variables that never live at the same time share their bytes. */
uint32_t frame_bytes(Dwarf_Die *function)
{
    slot_list slots = {0};
    list_slots(function, &slots);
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
