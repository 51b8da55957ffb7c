#include "zonetrace/launch/debug_info.h"

#include <dwarf.h>
#include <string.h>

#include "common/support/paths.h"
#include "zonetrace/launch/engine_names.h"
#include "zonetrace/launch/scopes.h"
#include "zonetrace/launch/stack_frames.h"

#define PROBE_FLAG "-fpatchable-function-entry"

static bool is_own(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    return producer != NULL && strstr(producer, PROBE_FLAG) != NULL;
}

static void list_frame(debug_info *info, Dwarf_Die *function)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
        g_hash_table_insert(info->frames, GUINT_TO_POINTER(start),
                            GUINT_TO_POINTER(frame_bytes(function)));
    }
}

static bool is_pointer(Dwarf_Die *type)
{
    const int tag = dwarf_tag(type);
    return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
           tag == DW_TAG_rvalue_reference_type;
}

/* The variable or any of its types may ask for it. The address is no guide, as x86 aligns every
 * large array. */
static uint32_t alignment_of(Dwarf_Die thing)
{
    Dwarf_Attribute attribute;
    Dwarf_Word bytes = 0;
    while (
        dwarf_formudata(dwarf_attr_integrate(&thing, DW_AT_alignment, &attribute), &bytes) != 0 &&
        !is_pointer(&thing) &&
        dwarf_formref_die(dwarf_attr_integrate(&thing, DW_AT_type, &attribute), &thing) != NULL) {
    }
    return bytes > WIRE_BLOCK_ALIGNMENT ? (uint32_t)bytes : 0;
}

static void list_unit(debug_info *info, Dwarf_Die *unit, wire_briefing *head)
{
    const char *file = path_base_name(dwarf_diename(unit));
    const die_list inside = list_scope(unit);
    for (Dwarf_Die *it = inside.items; it < inside.items + inside.count; it++) {
        const Dwarf_Op *place = fixed_location(it);
        if (place != NULL && place->atom == DW_OP_addr) {
            const declared_variable variable = {file, alignment_of(*it)};
            g_hash_table_insert(info->variables, GUINT_TO_POINTER(place->number),
                                g_memdup2(&variable, sizeof variable));
            note_names(head, it, (uint32_t)place->number);
        } else if (dwarf_tag(it) == DW_TAG_subprogram) {
            list_frame(info, it);
        }
    }
    free(inside.items);
}

debug_info debug_info_read(Dwfl_Module *module, wire_briefing *head)
{
    debug_info info = {g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_hash_table_new(NULL, NULL)};
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias)) != NULL;) {
        if (is_own(unit) && dwarf_diename(unit) != NULL) {
            list_unit(&info, unit, head);
        }
    }
    return info;
}

void debug_info_free(debug_info *info)
{
    g_hash_table_destroy(info->variables);
    g_hash_table_destroy(info->frames);
}
