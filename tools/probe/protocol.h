/* What the probe sends down its pipe to zonetrace. Both ends come from one release and run on one
 * machine, so this is not a file format. Every field is at most 32 bits wide, which gives the
 * structures one layout in the 32-bit program and in a 64-bit zonetrace. */
#ifndef ZONEKIT_PROBE_PROTOCOL_H
#define ZONEKIT_PROBE_PROTOCOL_H

#include "common/board/layout.h"
#include "trace/event.h"
#include "zonekit/zone.h"

/* An engine gets this option, with "record", "run" or "check". Any other program gets the variable,
 * which is 1 if it has a time limit and else 0. As the two differ, neither kind answers in the
 * other's place. Keep both names: an older probe must answer, to be told apart by its version. */
#define WIRE_ENGINE_OPTION "-zonetrace"
#define WIRE_PROGRAM_VARIABLE "ZONETRACE_RECORDING"

enum {
    WIRE_VERSION = 6,
    WIRE_DESCRIPTOR = 3,
    WIRE_BRIEFING_DESCRIPTOR = 4,
    WIRE_POINTER_SIZE = 4,                        /* of every program */
    WIRE_BLOCK_ALIGNMENT = 2 * WIRE_POINTER_SIZE, /* its ZONE_ALIGNMENT, which is not the tools' */
    WIRE_PAYLOAD_MAX = 4096,
    WIRE_NAME_SIZE = 12,
    WIRE_PROGRESS_FULL = 1000,
    WIRE_POOL_BYTES_MAX = 1 << 30 /* of all pools together */
};

typedef enum wire_kind {
    WIRE_HELLO,    /* id: WIRE_VERSION; tag: 1 if accesses are counted; text: the executable */
    WIRE_PROGRESS, /* id: out of WIRE_PROGRESS_FULL */
    WIRE_ERROR,    /* text: why the program is about to stop */
    WIRE_BATCH,    /* id: how many came before, which a forked copy of the program repeats */
    WIRE_CRASH,    /* id: a site, one byte into the instruction at which a signal is ending it */
    WIRE_SKIPPED,  /* text: a map that was given up; id: the signal that ended it, or 0 */
    WIRE_END,      /* the program or scenario is complete, or a live run's allocation has failed */

    /* After every WIRE_POOL, and before the zone's first call. id: WIRE_DOOM_POLICY and so on. */
    WIRE_SETTINGS,

    /* Recording calls of the native API. id: the block's address. */
    WIRE_CALL,         /* wire_call */
    WIRE_BLOCK_ACCESS, /* wire_block_access, since the last for this block */
    WIRE_BLOCK_USE,    /* of a cached object, without a call */
    WIRE_FILL_BEGIN, /* an engine has not found something cached. tag: wire_fill; text: its name */
    WIRE_FILL_END,   /* it has made that, by the calls in between. Fills nest */

    /* Any recording: as their namesakes in trace/event.h. A block's id is as in other messages. */
    WIRE_SAMPLE,
    WIRE_TOUCH,       /* trace_touch */
    WIRE_BLOCK_USAGE, /* as WIRE_USAGE */

    /* What lies outside the zone, in a recording or a live run. id: see wire_briefing. */
    WIRE_C_HEAP,         /* tag: ZONE_CALL_ALLOC, _REALLOC or _FREE; wire_heap_call */
    WIRE_STACK,          /* id: bytes, a new peak */
    WIRE_POOL,           /* wire_pool_part; before WIRE_SETTINGS */
    WIRE_OUTSIDE_ACCESS, /* trace_counts, as TRACE_ACCESS */
    WIRE_OUTSIDE_TOUCH,  /* trace_touch */
    WIRE_USAGE,          /* tag: USAGE_CHANGED or 0; a number: how far it was seen to be used */

    /* An engine, in every mode. A recorded program may send WIRE_LEVEL and WIRE_LOAD too. */
    WIRE_LEVEL, /* text: the level, or "" */
    WIRE_FRAME, /* tag: 1 inside a level */

    /* Recording an engine: as their namesakes in trace/event.h. */
    WIRE_ALLOC,  /* wire_object */
    WIRE_STEP,   /* trace_counts: one step of the next WIRE_DEFINE that is rebuilt */
    WIRE_DEFINE, /* wire_object */
    WIRE_USE,
    WIRE_USE_AGAIN, /* id: how often the preceding WIRE_USE repeats */
    WIRE_RETAG,
    WIRE_FREE,
    WIRE_FREE_TAGS, /* tag to id */
    WIRE_ACCESS,    /* trace_counts */
    WIRE_LOAD,      /* id: bytes read, but not into a cached object */

    /* Live runs. */
    WIRE_ACTIVITY,   /* an activity since the last of these, up to its last memory */
    WIRE_PINNED,     /* id: pinned payload, which has reached a new peak in this level */
    WIRE_POOL_STATS, /* BOARD_POOLS_MAX of wire_pool_stats */
    WIRE_STATE,      /* id: tic; wire_state */
    WIRE_NO_MEMORY,  /* id: pinned payload; wire_failure */

    /* Checks. */
    WIRE_FINDING, /* wire_finding */
    WIRE_KINDS
} wire_kind;

enum { WIRE_DOOM_POLICY = 1, WIRE_NEVER_MOVE = 2, WIRE_MALLOC_ONLY = 4 };

typedef enum wire_fill {
    FILL_LOADED,
    FILL_MAPPED,
    FILL_BUILT,
    FILL_BUILT_SILENTLY /* and later used by WIRE_BLOCK_USE */
} wire_fill;

/* `size` bytes follow, a multiple of four. Text ends with a zero byte. */
typedef struct wire_header {
    uint8_t kind;
    uint8_t tag;
    uint16_t size;
    uint32_t id;
} wire_header;

/* An engine's array of things that have names. `variable` points to it, or is 0 if there is none.
 */
typedef struct wire_names {
    uint32_t variable, stride, name_offset;
    uint32_t holds_pointers; /* to the things, and not the things themselves */
} wire_names;

/* zonetrace answers WIRE_HELLO with what it has read in the executable: this, the static objects,
 * and the functions. The objects have the ids from 1. The code and the stack have the next two. */
typedef struct wire_briefing {
    uint32_t static_count, function_count;
    uint32_t names_frames; /* some function ends a frame, and zone_upkeep() does not */
    uint32_t frame_limit;  /* 0 for none */
    wire_names lumps, textures;
} wire_briefing;

enum { WIRE_CODE_AND_STACK_IDS = 2 };

/* In order of address, but for the nameless constants. They come last, and lie scattered among
 * the other constants in `span` bytes. */
typedef struct wire_static {
    uint32_t start, size, span, region;
} wire_static;

/* The program's own, in order of address. */
typedef struct wire_function {
    uint32_t start, size;
    uint32_t frame_bytes; /* on a target */
    uint32_t ends_frame;
    uint32_t is_wrapper; /* it allocates for its caller */
} wire_function;

typedef struct wire_heap_call {
    uint32_t number; /* of this call, from 1 */
    uint32_t site, old_size, size;
    uint32_t alignment; /* 0 for that of every block */
} wire_heap_call;

/* Bytes of an object that the program has given to its zone. */
typedef struct wire_pool_part {
    uint32_t number; /* of the call that allocated the object; 0 if it is static */
    uint32_t size;
} wire_pool_part;

/* A zone_call. ZONE_CALL_UPKEEP has the tag 1 if its frame shows no play. Here and below, a site is
 * a return address in the executable, or 0. */
typedef struct wire_call {
    uint32_t kind, previous, site, high_tag;
    uint32_t size, tag, owner, alignment, caps, placement, pool;
} wire_call;

/* As the high tag of an allocation: its owner does not make it a cached object. */
enum { WIRE_STAYS_BLOCK = 1 };

/* Whether a ZONE_CALL_FREE_TAGS starts a level. */
static inline bool frees_level(int32_t low, int32_t high)
{
    return low <= ZONE_TAG_LEVEL && high >= ZONE_TAG_LEVEL;
}

typedef struct wire_block_access {
    trace_counts counts;
    uint32_t words_copied_in; /* those of the 32-bit writes that were part of a bulk copy */
} wire_block_access;

typedef struct wire_object {
    uint32_t size;
    uint32_t site;
    uint32_t load_bytes;
    uint8_t owned, rebuilt, mapped, fill_tag, rest_tag;
    char name[WIRE_NAME_SIZE];
} wire_object;

typedef struct wire_pool_stats {
    uint32_t size, pinned_bytes, cached_bytes, free_bytes, control_bytes;
    uint32_t pinned_blocks, cached_blocks, largest_free, largest_possible;
} wire_pool_stats;

typedef struct wire_state {
    uint32_t hash_low, hash_high;
} wire_state;

typedef struct wire_failure {
    wire_object request;
    uint32_t cause; /* a zone_status */
} wire_failure;

typedef enum wire_fault {
    FAULT_STALE,   /* a purgeable block used after a call that could purge or move it */
    FAULT_DEMOTED, /* the same, of a pinned block that a second user made purgeable */
    FAULT_FREED,
    FAULT_OVERRUN,
    FAULT_KINDS
} wire_fault;

typedef struct wire_finding {
    uint32_t use_site;
    uint32_t origin_site; /* where the pointer was obtained */
    uint32_t cause_site;  /* the allocation, demotion or free; 0 for the end of a frame */
    uint32_t first_frame;
    uint32_t count;
    uint32_t reach; /* the most bytes past the block's end */
    uint8_t fault, write, tag, cached;
    char name[WIRE_NAME_SIZE];
} wire_finding;

/* The file WIRE_HEAP_FILE, in the engine's folder, describes a live run's heap. The hints, as
 * zone_hint, follow this structure. */
#define WIRE_HEAP_FILE "heap"

typedef enum wire_allocator { WIRE_ZONE, WIRE_CLASSIC, WIRE_ENGINE } wire_allocator;

typedef struct wire_pool {
    uint32_t size, caps, reserve, exclusive, cycles, cache_size;
} wire_pool;

typedef struct wire_heap {
    uint32_t allocator;
    uint32_t upkeep_bytes;
    uint32_t hint_count;
    uint32_t mapped; /* 1 to map the WADs, as if they lay in flash */
    uint32_t malloc_in_zone;
    uint32_t has_spare_pools; /* the engine's own zone need not take them all */
    memory_layout layout;
    wire_pool pools[BOARD_POOLS_MAX];
} wire_heap;

/* A user's demo, in the engine's folder, and the lump that it becomes. */
#define WIRE_DEMO_LUMP "userdemo"
#define WIRE_DEMO_FILE WIRE_DEMO_LUMP ".lmp"

#endif
