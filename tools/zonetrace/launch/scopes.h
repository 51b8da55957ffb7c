/* Finds functions and variables in debug information. */
#ifndef ZONEKIT_LAUNCH_SCOPES_H
#define ZONEKIT_LAUNCH_SCOPES_H

#include <elfutils/libdw.h>

#include "common/support/memory.h"

typedef ARRAY_OF(Dwarf_Die) die_list;

/* The scope, and then each scope and variable inside it, at any depth. Free its items. */
die_list list_scope(const Dwarf_Die *scope);

/* Where a variable lies, if that is one place in memory all its life; otherwise NULL. */
Dwarf_Op *fixed_location(Dwarf_Die *variable);

/* Finds the type of a variable or member, or what a pointer points to, without typedefs and
 * qualifiers. Returns its tag, or 0. The two may be one. */
int type_of(Dwarf_Die *thing, Dwarf_Die *type);

#endif
