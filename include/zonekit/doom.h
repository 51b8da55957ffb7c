/* What a DOOM port may call besides z_zone.h when a drop-in replaces the engine's zone.
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DOOM_H
#define ZONEKIT_DOOM_H

#include "zonekit/zone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* DOOM's habits. Z_Init() gives them to a heap whose configuration has no policy, in every family
 * but GBADoom's. */
extern const zone_policy zone_doom_policy;

/* Call before the engine starts to give it these pools and hints in place of its
 * one pool. The structure is copied; its arrays must stay valid.
 * The next Z_Init() builds the heap, and later ones do nothing, so a port may
 * call Z_Init() itself to share the heap with malloc() from the start. */
void Z_Configure(const zone_config *config);

/* Call once a frame, where the screen is shown, for zone_upkeep() with
 * ZONE_DEFAULT_UPKEEP_BYTES. It pays whenever there are several pools. */
void Z_Upkeep(void);

/* The engine's heap, for the native API. NULL before Z_Init(). */
zone_heap *Z_Heap(void);

/* Free and purgeable bytes of the first pool and of all others, as SenseDoom asks for them. */
void Z_GetFreeMemory(int *first, int *others);

#ifdef __cplusplus
}
#endif

#endif
