/* What every recorder keeps for the ids of its trace. It needs no library, as the 32-bit probe
 * uses it too. */
#ifndef ZONEKIT_TRACE_IDS_H
#define ZONEKIT_TRACE_IDS_H

#include "trace/trace.h"

/* Starts zeroed. The id that was given back last is the first to be used again. */
typedef struct id_pool {
    uint32_t highest;
    uint32_t spare_count;
    uint32_t spares[TRACE_ID_MAX];
} id_pool;

/* The recording must stop at an id above TRACE_ID_MAX. */
static inline uint32_t id_take(id_pool *pool)
{
    return pool->spare_count > 0 ? pool->spares[--pool->spare_count] : ++pool->highest;
}

static inline void id_give_back(id_pool *pool, uint32_t id)
{
    pool->spares[pool->spare_count++] = id;
}

/* An id's TRACE_ACCESS holds until the next one, so only changes are written. */
typedef struct frame_accesses {
    trace_counts counted; /* in this frame */
    trace_counts stated;  /* what the trace now says of each frame */
} frame_accesses;

static const trace_counts no_counts;

static inline bool same_counts(const trace_counts *a, const trace_counts *b)
{
    uint32_t difference = a->lines ^ b->lines;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        difference |= a->of[kind] ^ b->of[kind];
    }
    return difference == 0;
}

/* Whether the frame's end has nothing to do, as for most ids in most frames. */
static inline bool accesses_are_idle(const frame_accesses *accesses)
{
    return same_counts(&accesses->counted, &no_counts) &&
           same_counts(&accesses->stated, &no_counts);
}

/* Starts the next frame's count. True if `stated` has changed, and must be written. */
static inline bool accesses_end_frame(frame_accesses *accesses)
{
    const bool changed = !same_counts(&accesses->counted, &accesses->stated);
    if (changed) {
        accesses->stated = accesses->counted;
    }
    accesses->counted = no_counts;
    return changed;
}

#endif
