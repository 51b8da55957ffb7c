/* Renames the drop-in's functions, so that it can be linked beside the engine's own z_zone.c. */
#ifndef ZONEKIT_PROBE_DOOM_DROPIN_NAMES_H
#define ZONEKIT_PROBE_DOOM_DROPIN_NAMES_H

#define Z_Configure dropin_Z_Configure
#define Z_Heap dropin_Z_Heap
#define Z_Init dropin_Z_Init
#define Z_Malloc dropin_Z_Malloc
#define Z_Free dropin_Z_Free
#define Z_FreeTags dropin_Z_FreeTags
#define Z_ChangeTag2 dropin_Z_ChangeTag2
#define Z_ChangeUser dropin_Z_ChangeUser
#define Z_CheckHeap dropin_Z_CheckHeap
#define Z_Upkeep dropin_Z_Upkeep
#define Z_FreeMemory dropin_Z_FreeMemory
#define Z_GetFreeMemory dropin_Z_GetFreeMemory
#define Z_ZoneSize dropin_Z_ZoneSize
#define Z_DumpHeap dropin_Z_DumpHeap
#define Z_FileDumpHeap dropin_Z_FileDumpHeap

#endif
