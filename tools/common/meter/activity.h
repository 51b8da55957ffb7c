/* What happened in a stretch of time, usually a frame. Every member has 64 bits, so a live run
 * fills the same structure in 32 bits as a replay does. */
#ifndef ZONEKIT_METER_ACTIVITY_H
#define ZONEKIT_METER_ACTIVITY_H

#include "common/board/access_kind.h"
#include "common/meter/cache.h"

/* Whose access it is. The program's include those of loading and rebuilding. */
typedef enum actor { BY_PROGRAM, BY_MOVES, BY_ALLOCATOR, ACTORS } actor;

/* What takes instructions; results/instructions.c has the price of each. An allocator's three
 * kinds are its calls, and its reads and writes of its own records. */
typedef enum work_kind {
    WORK_ZONE_CALL,
    WORK_ZONE_READ,
    WORK_ZONE_WRITE,
    WORK_CLASSIC_CALL,
    WORK_CLASSIC_READ,
    WORK_CLASSIC_WRITE,
    WORK_ZONE_STEP,      /* see ZONE_ON_STEPS in lib/heap/words.h */
    WORK_REBUILD_NARROW, /* an access of 8 or 16 bits */
    WORK_REBUILD_WORD,
    WORK_KINDS
} work_kind;

typedef struct memory_counts {
    uint64_t accesses[ACCESS_KINDS]; /* the program's */
    uint64_t outside_accesses;       /* those of them that go to what lies outside the zone */
    uint64_t words_moved_out, words_moved_in;
    uint64_t record_reads, record_writes; /* the allocator's */
    misses missed[ACTORS];
} memory_counts;

typedef struct activity {
    uint64_t loads;
    uint64_t load_bytes;
    uint64_t rebuilds;
    uint64_t moves;
    uint64_t moved_bytes;
    uint64_t purges;
    uint64_t work[WORK_KINDS];
    memory_counts memories[BOARD_MEMORIES_MAX]; /* the pools, and then the flash */
} activity;

/* 32-bit accesses that a bulk copy of `bytes` makes at each end. */
static inline uint64_t words_in(uint64_t bytes)
{
    return (bytes + 3) / 4;
}

/* The bytes that are in use with this many memories. */
static inline size_t activity_size(size_t memory_count)
{
    return offsetof(activity, memories) + memory_count * sizeof(memory_counts);
}

static inline void activity_clear(activity *counts, size_t memory_count)
{
    __builtin_memset(counts, 0, activity_size(memory_count));
}

static inline void activity_add(activity *sum, const activity *part, size_t memory_count)
{
    for (size_t i = 0; i < activity_size(memory_count) / sizeof(uint64_t); i++) {
        ((uint64_t *)sum)[i] += ((const uint64_t *)part)[i];
    }
}

/* The program's accesses to blocks and cached objects in the memories from `first` up to, but not
 * including, `end`. */
static inline uint64_t activity_accesses(const activity *counts, size_t first, size_t end)
{
    uint64_t sum = 0;
    for (size_t memory = first; memory < end; memory++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            sum += counts->memories[memory].accesses[kind];
        }
        sum -= counts->memories[memory].outside_accesses;
    }
    return sum;
}

static inline void activity_count_rebuild_accesses(activity *counts, access_kind kind,
                                                   uint64_t accesses)
{
    counts->work[access_bytes(kind) == 4 ? WORK_REBUILD_WORD : WORK_REBUILD_NARROW] += accesses;
}

#endif
