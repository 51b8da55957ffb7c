/* Where a DOOM of any family keeps the names of its lumps and textures. */
#ifndef ZONEKIT_LAUNCH_ENGINE_NAMES_H
#define ZONEKIT_LAUNCH_ENGINE_NAMES_H

#include <elfutils/libdw.h>

#include "probe/protocol.h"

/* Fills in `lumps` or `textures`, if the variable at `address` is that table. */
void note_names(wire_briefing *head, Dwarf_Die *variable, uint32_t address);

#endif
