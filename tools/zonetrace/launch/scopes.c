#include "zonetrace/launch/scopes.h"

#include <dwarf.h>

die_list list_scope(const Dwarf_Die *scope)
{
    die_list found = {0};
    ARRAY_PUSH(&found, *scope);
    for (size_t i = 0; i < found.count; i++) {
        Dwarf_Die child;
        for (int more = dwarf_child(&found.items[i], &child); more == 0;
             more = dwarf_siblingof(&child, &child)) {
            const int tag = dwarf_tag(&child);
            if (tag == DW_TAG_variable || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                tag == DW_TAG_inlined_subroutine || tag == DW_TAG_namespace) {
                ARRAY_PUSH(&found, child);
            }
        }
    }
    return found;
}

Dwarf_Op *fixed_location(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *place = NULL;
    size_t length = 0;
    return dwarf_tag(variable) == DW_TAG_variable &&
                   dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &place,
                                     &length) == 0 &&
                   length == 1 &&
                   (place->atom == DW_OP_addr || place->atom == DW_OP_fbreg ||
                    (place->atom >= DW_OP_breg0 && place->atom <= DW_OP_breg31))
               ? place
               : NULL;
}

int type_of(Dwarf_Die *thing, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(thing, DW_AT_type, &attribute), type) != NULL &&
                   dwarf_peel_type(type, type) == 0
               ? dwarf_tag(type)
               : 0;
}
