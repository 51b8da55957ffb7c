/* Samples which bytes a program touches, and in about what order, for a replay to play through any
 * cache. Now and then one frame warms the caches and the next is measured. Frames that load are
 * all measured, as no other frame is like them. */
#ifndef ZONEKIT_PROBE_SAMPLER_H
#define ZONEKIT_PROBE_SAMPLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trace/event.h"

typedef struct sampled_block {
    uint32_t id; /* for WIRE_TOUCH; 0 if there is no block */
    uintptr_t start;
    uintptr_t outside_end; /* of an object outside the zone, which may abut the next; else 0 */
} sampled_block;

typedef sampled_block block_finder(uintptr_t address);

/* The first frame is one that loads. */
void sampler_start(block_finder *find);

/* Whether this frame needs sampler_touch() for every access. */
bool sampler_is_on(void);

#define SAMPLER_GRAINS ((uint32_t)(UINT32_MAX / TRACE_GRAIN + 1))
enum { GRAINS_PER_WORD = 32 };

/* Of the open window: a bit for each grain that is read, then for each that is written. */
extern uint32_t *sampler_seen;

void sampler_add(uintptr_t address, size_t size, bool write);

/* Inline, as most accesses lie within a grain that the window has already. */
static inline void sampler_touch(uintptr_t address, size_t size, bool write)
{
    const uint32_t bit = (write ? SAMPLER_GRAINS : 0) + address / TRACE_GRAIN;
    if (address % TRACE_GRAIN + size > TRACE_GRAIN ||
        (sampler_seen[bit / GRAINS_PER_WORD] >> bit % GRAINS_PER_WORD & 1) == 0) {
        sampler_add(address, size, write);
    }
}

/* While it is suspended, it ignores touches. */
void sampler_suspend(bool suspended);

/* Sends what waits. Call before a block ends, and before a frame does. */
void sampler_flush(void);

/* The rest of this frame loads a level. */
void sampler_note_load(void);

/* Call after each frame, with how many lines it touched. */
void sampler_next_frame(uint32_t lines);

#endif
