#include "zonetrace/launch/engine_names.h"

#include <dwarf.h>
#include <string.h>

#include "zonetrace/launch/scopes.h"

static bool is_named(Dwarf_Die *thing, const char *name)
{
    const char *own = dwarf_diename(thing);
    return own != NULL && strcmp(own, name) == 0;
}

static bool find_name(Dwarf_Die *structure, uint32_t *offset)
{
    Dwarf_Die member;
    for (int more = dwarf_child(structure, &member); more == 0;
         more = dwarf_siblingof(&member, &member)) {
        Dwarf_Attribute attribute;
        Dwarf_Word place = 0;
        Dwarf_Die type;
        if (is_named(&member, "name") && type_of(&member, &type) == DW_TAG_array_type &&
            dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &place) ==
                0) {
            *offset = (uint32_t)place;
            return true;
        }
    }
    return false;
}

void note_names(wire_briefing *head, Dwarf_Die *variable, uint32_t address)
{
    wire_names *names = is_named(variable, "lumpinfo")   ? &head->lumps
                        : is_named(variable, "textures") ? &head->textures
                                                         : NULL;
    Dwarf_Die type;
    Dwarf_Word stride = 0;
    if (names == NULL || type_of(variable, &type) != DW_TAG_pointer_type ||
        type_of(&type, &type) == 0 || dwarf_aggregate_size(&type, &stride) != 0) {
        return;
    }
    wire_names found = {address, (uint32_t)stride,
                        .holds_pointers = dwarf_tag(&type) == DW_TAG_pointer_type};
    if ((!found.holds_pointers || type_of(&type, &type) != 0) &&
        find_name(&type, &found.name_offset)) {
        *names = found;
    }
}
