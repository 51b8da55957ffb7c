/* What a trace says, independent of any budget, allocator or game.
 *
 * Blocks and cached objects share one space of small ids, from 1. A block lives
 * from its ALLOC to its FREE or FREE_TAGS, after which its id may be used again,
 * and is always pinned. A cached object is defined once and is then used; whether
 * a use finds it resident is for the replay to work out. Tags are zone.h's.
 * What lies outside the zone is a block too, but one that has no tag. */
#ifndef ZONEKIT_TRACE_EVENT_H
#define ZONEKIT_TRACE_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "common/board/access_kind.h"
#include "common/board/region.h"

#define TRACE_OWN_POLICY_ADVICE                                                                    \
    "a zone_policy of its own, which a replay cannot follow: record without it"

typedef struct trace_counts {
    uint32_t of[ACCESS_KINDS];
    uint32_t lines; /* how many different ones of TRACE_LINE bytes they touch; 0 in a step */
} trace_counts;

enum { TRACE_LINE = 32, TRACE_GRAIN = 8 };

/* `times` runs of `length` grains. The first starts `first` grains into an object, and each later
 * one `stride` after the one before. */
typedef struct trace_touch {
    uint32_t first;
    uint16_t stride;
    uint8_t length;
    uint8_t times;
} trace_touch;

/* One step in rebuilding a cached object. With a tag, `id` is used as by
 * TRACE_USE; either way `counts` accesses go to it. `id` is the object itself
 * (without a tag), a cached object defined earlier, or a live block (without a tag).
 * With the id 0, the object itself gets the tag, and is allocated by the first such step. Without
 * one, it is allocated before all steps. */
typedef struct trace_step {
    uint32_t id;
    uint8_t tag;
    trace_counts counts;
} trace_step;

typedef struct trace_object {
    uint32_t size;
    uint32_t site; /* name ids; 0 if unknown */
    uint32_t name;
    bool owned; /* always true of a cached object */

    /* As in zone_request; all zero for DOOM. */
    uint8_t placement;
    uint8_t pool;
    uint32_t alignment;
    uint32_t caps;

    /* Cached objects only. A miss allocates the object, then either loads it or
     * rebuilds it. A load reads `load_bytes` from storage and counts as that many
     * bytes of 32-bit writes. A rebuild runs `steps`. */
    bool rebuilt;
    bool mapped;     /* the program uses it in place, in flash, so it never misses */
    bool late_owner; /* if it is allocated pinned, it gets its owner only in the next call */
    uint32_t load_bytes;
    uint8_t fill_tag;       /* tag to allocate with; 0 for the tag of the use */
    uint8_t rest_tag;       /* tag to change to once filled; 0 for no change */
    uint32_t scratch_bytes; /* a static block that is held from before the steps until after them */
    uint32_t step_count;
    const trace_step *steps;
} trace_object;

/* What access counts cannot show of a block. */
enum {
    USAGE_CHANGED = 1, /* its bytes changed after the first frame, by whatever means */
    USAGE_DIRECT = 2,  /* code also reaches it at fixed addresses, which is not counted */
    USAGE_ZEROED = 4,  /* it has no first values, and so takes no room in the executable */
    USAGE_FLAGS = 7
};

typedef enum trace_kind {
    /* Name `id` (1, 2, 3... in order) is `text`: a call site, a lump or a level. */
    TRACE_NAME,
    /* Block `id`, described by `object`, is allocated with `tag`. */
    TRACE_ALLOC,
    /* Block `id` is resized to `value` bytes. So is a cached object, if it is pinned, and until
     * its next miss. */
    TRACE_RESIZE,
    /* Block `id` gets the pinned tag `tag`. */
    TRACE_RETAG,
    /* Block `id` ends; or cached object `id` is dropped if resident, and stays defined. */
    TRACE_FREE,
    /* As TRACE_FREE, for everything tagged from `tag` to `value`. */
    TRACE_FREE_TAGS,
    /* Cached object `id` is described by `object`. It is not resident yet. */
    TRACE_DEFINE,
    /* Cached object `id` is needed. If resident, it is retagged with `tag`, unless
     * that is 0: then the allocator hears nothing. If not, it is a miss. */
    TRACE_USE,
    /* The `id` events before this one, all TRACE_USE and in the same batch,
     * happen `value` more times. */
    TRACE_REPEAT,
    /* `value` bytes are read from storage under every budget, not into a cached
     * object. `id` names what was read, or is 0. Any writes are in TRACE_ACCESS. */
    TRACE_LOAD,
    /* `id` is accessed `counts` times in this frame and in each later one, until it
     * gets other counts or ends. A block is also charged for the frame it ends in.
     * Leaves out the accesses of loading and rebuilding. */
    TRACE_ACCESS,
    /* Until the frame ends, each TRACE_TOUCH stands for `id` like it, or only warms the caches if
     * that is 0. `tag` is 1 if the frame is typical of those that follow. */
    TRACE_SAMPLE,
    /* `id` is read at `touch`, or written if `tag` is 1. Touches are in about the order of time. */
    TRACE_TOUCH,
    /* Block `id` begins outside the zone, in the region `tag`. A static object's name is its
     * symbol, and a malloc() block has a site. Only TRACE_FREE ends it. */
    TRACE_OUTSIDE,
    /* Of any block, no byte from `value` on was ever used. `tag` holds USAGE_ flags. */
    TRACE_USAGE,
    /* The request `object` with `tag`, or to resize `id` if that is not 0, was refused, and the
     * program went on. A replay makes it too, but at once gives back what it may get. */
    TRACE_REFUSED,
    /* The level named `id` starts to load; 0 if what follows belongs to no level. */
    TRACE_LEVEL,
    /* A frame ends. `value` is 1 if it showed a level being played. */
    TRACE_FRAME
} trace_kind;

typedef struct trace_event {
    uint8_t kind; /* a trace_kind */
    uint8_t tag;
    uint32_t id;
    union {
        uint32_t value;
        const char *text;
        const trace_object *object;
        const trace_counts *counts;
        trace_touch touch;
    };
} trace_event;

static inline bool has_object(const trace_event *event)
{
    return event->kind == TRACE_ALLOC || event->kind == TRACE_DEFINE ||
           event->kind == TRACE_OUTSIDE || event->kind == TRACE_REFUSED;
}

#endif
