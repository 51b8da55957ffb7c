/* Records any allocator for `zonetrace record --program`: its calls, and each block's accesses. */
#ifndef ZONEKIT_PROBE_BLOCKS_H
#define ZONEKIT_PROBE_BLOCKS_H

#include "probe/protocol.h"

/* Marks the function that calls probe_start_recording(). It runs before the program's own, and
 * before the one that takes a program for a user of malloc() alone. */
#define PROBE_CONSTRUCTOR __attribute__((constructor(101)))

/* False if the program runs by itself, or is already being recorded: then call nothing else here.
 */
bool probe_start_recording(void);

/* Accesses are counted for blocks in this one range, each at a multiple of ZONE_ALIGNMENT. */
void probe_watch_heap(uintptr_t base, size_t size);

/* Optional, before the first call: any of WIRE_DOOM_POLICY, WIRE_NEVER_MOVE and WIRE_MALLOC_ONLY.
 */
void probe_note_settings(uint32_t settings);

/* Reports a call once it is done, but one that frees while the bytes are still as they were. `site`
 * is the return address of an allocation, or 0. */
void probe_send_call(const zone_call *call, uintptr_t site);

/* Reports a use of a cached object for which the program makes no call. */
void probe_send_silent_use(uintptr_t block);

/* The program uses this cached object without a call, so its accesses are to stand for its uses. */
void probe_infer_uses(const void *block);

/* Whether this lies in a block with an owner, which the latest call allocated. */
bool probe_is_being_filled(const void *address);

/* Ends a frame, as ZONE_CALL_UPKEEP does unless the user has named a function for that. */
void probe_send_frame(void);

/* Optional: `is_play` is asked as each frame ends. */
void probe_judge_frames(bool (*is_play)(void));

/* Sends the accesses so far, before a message that must follow them. */
void probe_send_accesses(void);

#endif
