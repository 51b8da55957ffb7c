/* The cost model: from counts per pool to seconds. docs/replay.md states it. */
#ifndef ZONEKIT_RESULTS_COST_H
#define ZONEKIT_RESULTS_COST_H

#include "common/board/board.h"
#include "zonekit/zone.h"

typedef struct pool_counts {
    uint64_t accesses[ACCESS_KINDS]; /* those of loading and rebuilding too, but not of moving */
    uint64_t words_moved_out;
    uint64_t words_moved_in;
} pool_counts;

/* What happened in a stretch of time, usually a frame. */
typedef struct activity {
    uint64_t loads;
    uint64_t load_bytes;
    uint64_t rebuilds;
    uint64_t moves;
    uint64_t moved_bytes;
    uint64_t purges;
    pool_counts pools[BOARD_POOLS_MAX];
} activity;

/* Seconds lost, against a machine whose first pool holds everything. */
typedef struct stall {
    double slow_tier;
    double storage;
    double moves;
} stall;

/* The two ends differ only if a pool lies behind a cache. */
typedef struct stall_range {
    stall low;
    stall high;
} stall_range;

typedef enum stall_cause { STALL_SLOW_TIER, STALL_STORAGE, STALL_MOVES, STALL_CAUSES } stall_cause;

/* 32-bit accesses that a bulk copy of `bytes` makes at each end. */
static inline uint64_t words_in(uint64_t bytes)
{
    return (bytes + 3) / 4;
}

/* The size of all pools together. */
uint64_t pool_bytes(const board *target);

/* Counts what zone_config.on_evict reports. */
void activity_count_eviction(activity *counts, const zone_block_info *from,
                             const zone_block_info *to);
void activity_add(activity *sum, const activity *part, size_t pool_count);
void activity_clear(activity *counts, size_t pool_count);

/* Accesses to the pools from `first_pool` up: 0 gives all, 1 the slow ones. */
uint64_t activity_accesses(const activity *counts, size_t first_pool, size_t pool_count);

double storage_seconds(const board *target, uint64_t loads, uint64_t bytes);
stall_range cost_of(const board *target, const activity *counts);

double stall_total(const stall *parts);
double stall_part(const stall *parts, stall_cause cause);
void stall_add(stall *sum, const stall *part);
stall_cause stall_main_cause(const stall *parts);
/* "slow RAM", "storage" or "moves". */
const char *stall_cause_text(stall_cause cause);

#endif
