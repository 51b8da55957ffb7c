/* What is not in the heap lies after its memory's pool, or in flash, in order of appearance. */
#ifndef ZONEKIT_SIM_FIXED_H
#define ZONEKIT_SIM_FIXED_H

#include "zonereplay/sim/supposed.h"

/* The id lies there from now on. In NO_MEMORY, its accesses cost nothing. */
void fixed_place(simulation *sim, uint32_t id, const whereabouts *where);

/* Reads `bytes` of flash that belong to no id, and are not read again. */
void fixed_read_flash(simulation *sim, uint32_t bytes);

#endif
