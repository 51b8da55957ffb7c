/* Records any allocator for `zonetrace record --program`: its calls, and each block's accesses. */
#ifndef ZONEKIT_PROBE_BLOCKS_H
#define ZONEKIT_PROBE_BLOCKS_H

#include "zonekit/zone.h"

/* Call it from a constructor. False if the program runs by itself: then call nothing else here. */
bool probe_start_recording(void);

/* Accesses are counted for blocks in this one range, each at a multiple of ZONE_ALIGNMENT. */
void probe_watch_heap(uintptr_t base, size_t size);

/* Optional, before the first call: has a replay use zone_doom_policy, or move no block. */
void probe_note_settings(bool doom_policy, bool never_move);

/* Reports a call once it is done. `site` is the return address of an allocation, or 0. */
void probe_send_call(const zone_call *call, uintptr_t site);

#endif
