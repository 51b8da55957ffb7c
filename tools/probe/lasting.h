/* Finds out which of the blocks that outlive the first frame are changed after it. Access counts
 * cannot tell: they lack the C library's writes, and the write of `x[i] += 1`. */
#ifndef ZONEKIT_PROBE_LASTING_H
#define ZONEKIT_PROBE_LASTING_H

#include "probe/protocol.h"

/* Never a cached object. Its bytes must be readable until it has ended. */
typedef struct lasting_block {
    uint32_t id; /* as in its other messages */
    const void *start;
    uint32_t size;
    wire_kind usage; /* WIRE_USAGE or WIRE_BLOCK_USAGE */
    int tag;         /* for lasting_end_tags(); 0 if that is not to end it */
} lasting_block;

/* Ignored after the first frame, and so is the block's id in the calls below. */
void lasting_begin(lasting_block block);

void lasting_resize(uint32_t id, uint32_t new_id, const void *start, uint32_t size);
void lasting_retag(uint32_t id, int tag);

/* A counted write is a change, even if it stores what was there. */
void lasting_note_accesses(uint32_t id, const trace_counts *counts);

/* Call it after noting the frame's accesses. */
void lasting_end_frame(void);

/* These send the usage, so they come before the message that ends a block or the run. */
void lasting_end(uint32_t id);
void lasting_end_tags(int low, int high);
void lasting_end_all(void);

static inline bool has_writes(const trace_counts *counts)
{
    return counts->of[ACCESS_WRITE_8] | counts->of[ACCESS_WRITE_16] | counts->of[ACCESS_WRITE_32];
}

#endif
