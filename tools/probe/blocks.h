/* Records any allocator for `zonetrace record --program`: its calls and frames, from start to exit.
 */
#ifndef ZONEKIT_PROBE_BLOCKS_H
#define ZONEKIT_PROBE_BLOCKS_H

#include "probe/tallies.h"

/* Marks the function that calls probe_start_recording(). It runs before the program's own, and
 * before the one that takes a program for a user of malloc() alone. */
#define PROBE_CONSTRUCTOR __attribute__((constructor(101)))

/* False if the program runs by itself, or is already being recorded: then call nothing else here.
 */
bool probe_start_recording(void);

/* Optional, before the first call: any of WIRE_DOOM_POLICY, WIRE_NEVER_MOVE and WIRE_MALLOC_ONLY.
 */
void probe_note_settings(uint32_t settings);

/* Reports a call once it is done, but one that frees while the bytes are still as they were. `site`
 * is the return address of an allocation, or 0. */
void probe_send_call(const zone_call *call, uintptr_t site);

/* Ends a frame, as ZONE_CALL_UPKEEP does unless the user has named a function for that. */
void probe_send_frame(void);

/* Optional: `is_play` is asked as each frame ends. */
void probe_judge_frames(bool (*is_play)(void));

#endif
