/* Counts the accesses to each block of a recorded program's heap, by address. */
#ifndef ZONEKIT_PROBE_TALLIES_H
#define ZONEKIT_PROBE_TALLIES_H

#include "probe/protocol.h"

/* Accesses are counted for blocks in this one range, each at a multiple of ZONE_ALIGNMENT. */
void probe_watch_heap(uintptr_t base, size_t size);

/* Reports a use of a cached object for which the program makes no call. */
void probe_send_silent_use(uintptr_t block);

/* The program uses this cached object without a call, so its accesses are to stand for its uses. */
void probe_infer_uses(const void *block);

/* Whether this lies in a block with an owner, which the latest call allocated. */
bool probe_is_being_filled(const void *address);

/* Sends the accesses so far, before a message that must follow them. */
void probe_send_accesses(void);

/* The rest is for blocks.c. This starts the sampler too. */
void tallies_start(void);
bool tallies_have_heap(void);

/* Call it before each call is sent. */
void tallies_before_call(const zone_call *call);

/* Ignores a block that is not in the heap. */
void tallies_watch_block(const void *block, size_t size);

/* Returns how many lines the frame touched. */
uint32_t tallies_end_frame(void);

#endif
