/* What the writer and the reader agree on inside sections. docs/trace-format.md specifies it. */
#ifndef ZONEKIT_TRACE_ENCODING_H
#define ZONEKIT_TRACE_ENCODING_H

#include "trace/event.h"

/* A chunk's streams. Numbers that change every frame lie apart from those that recur, which
 * compresses better, and a reader can leave the later ones unopened. Format 1 has none for touches.
 */
enum {
    STREAM_EVENTS,
    STREAM_REPEATS,
    STREAM_ACCESS_IDS,
    STREAM_ACCESS_COUNTS,
    STREAM_TOUCH_SHAPES,
    STREAM_TOUCH_PLACES,
    STREAM_COUNT
};

/* An event's first byte is its operation times 16, plus its tag. */
enum {
    OP_USE,
    OP_USE_REPEATED, /* a cycle of one use */
    OP_CYCLE,
    OP_ACCESSES,
    OP_NAME,
    OP_ALLOC,
    OP_RESIZE,
    OP_RETAG,
    OP_FREE,
    OP_FREE_TAGS,
    OP_DEFINE,
    OP_LOAD,
    OP_LEVEL,
    OP_FRAME,
    OP_SAMPLE,
    OP_TOUCHES
};
enum { OP_SHIFT = 4, TAG_MASK = 15 };

/* From OP_NAME to OP_SAMPLE, an operation is one event of this kind. */
static const uint8_t kind_of_operation[] = {
    [OP_NAME] = TRACE_NAME,     [OP_ALLOC] = TRACE_ALLOC,  [OP_RESIZE] = TRACE_RESIZE,
    [OP_RETAG] = TRACE_RETAG,   [OP_FREE] = TRACE_FREE,    [OP_FREE_TAGS] = TRACE_FREE_TAGS,
    [OP_DEFINE] = TRACE_DEFINE, [OP_LOAD] = TRACE_LOAD,    [OP_LEVEL] = TRACE_LEVEL,
    [OP_FRAME] = TRACE_FRAME,   [OP_SAMPLE] = TRACE_SAMPLE};

/* In the tag of OP_ALLOC, this bit makes it a TRACE_OUTSIDE; in that of OP_RESIZE, a TRACE_USAGE;
 * in that of OP_LOAD, a TRACE_REFUSED. */
enum { TAG_SECOND_KIND = 8 };

enum {
    OBJECT_OWNED = 1,
    OBJECT_REBUILT = 2,
    OBJECT_MAPPED = 4,
    OBJECT_HAS_SCRATCH = 8,
    OBJECT_LATE_OWNER = 16
};

/* An access has its six counts and its lines, with a bit for each that is not zero. */
enum { ACCESS_NUMBERS = ACCESS_KINDS + 1 };

static inline uint32_t *access_number(trace_counts *counts, unsigned index)
{
    return index < ACCESS_KINDS ? &counts->of[index] : &counts->lines;
}

/* A touch's first byte. Its upper bits are the length, or 0 if that follows. */
enum { TOUCH_WRITES = 1, TOUCH_NEW_ID = 2, TOUCH_REPEATS = 4, TOUCH_LENGTH_SHIFT = 3 };

/* What the next access or touch of an id is coded against. */
typedef struct id_history {
    trace_counts counts;
    uint32_t touched; /* the first grain of the touch with which it last became the current id */
} id_history;

/* Maps differences near zero, of either sign, to small numbers. */
static inline uint32_t zigzag(uint32_t difference)
{
    return (difference << 1) ^ (0U - (difference >> 31));
}

static inline uint32_t unzigzag(uint32_t number)
{
    return (number >> 1) ^ (0U - (number & 1));
}

#endif
