/* The records of a heap and its pools, and what the library's files ask of each other.
 * docs/algorithm.md tells the whole story.
 *
 *   | pool record | pinned side ->      frontier      <- cache side | end mark |
 *
 * Pinned blocks pack upwards as if the cache were not there, and the cache gives way.
 * Cache below the frontier is a stray; a pinned block above it is an island. */
#ifndef ZONEKIT_LIB_HEAP_H
#define ZONEKIT_LIB_HEAP_H

#include "block.h"

/* A freestanding compiler has no <string.h>, but must be given these three. */
#if __STDC_HOSTED__
#include <string.h>
#else
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
#endif

#define BIN_COUNT 32U
#define MAX_POOL_BYTES ((size_t)1 << 31)
#define NO_ADDRESS (~(zone_word)0)

/* Freed static blocks of up to PARK_CLASSES - 1 units wait, unmerged, for a request of their size.
 */
#define PARK_CLASSES 32U
#define PARK_DEPTH 31U
#define MAX_PARKED_SPAN ((PARK_CLASSES - 1) * SPAN_UNIT)

/* Freed level blocks stay intact until this many bytes of them have followed. */
#define QUARANTINE_BYTES (1536U * WORD_BYTES)

#define FEWEST_STEPS 32U
#define MOST_STEPS 384U

/* Cache below this age is in use. */
#define IDLE_AGE 2U

typedef struct zone_bins {
    zone_word heads[BIN_COUNT]; /* each holds the end address of a free block */
    zone_word filled;           /* bit i: heads[i] is not empty */
} zone_bins;

typedef struct zone_pool {
    zone_bins pinned_bins;
    zone_bins cache_bins;
    zone_word frontier;
    zone_word first_stray; /* a block at or before every stray, or NO_ADDRESS */
    zone_word last_stray;  /* an address at or after the start of every stray */
    zone_word hand;        /* the block where ageing goes on, or 0 at the start of a lap */
    zone_word start;
    zone_word end;
    zone_word reserve_start;
    zone_word plain_limit; /* where blocks without a demand must end; 0 in an exclusive pool */
    zone_word slower;      /* the next pool, or 0 */
    zone_word newest_held; /* the quarantine is a ring through the blocks' links */
    zone_word held_bytes;
    zone_word laps;
    zone_word base;
    zone_word size;
    zone_word index;
    zone_word caps;
} zone_pool;

struct zone_heap {
    zone_word parked[PARK_CLASSES];  /* payloads, chained through their first word */
    uint8_t park_room[PARK_CLASSES]; /* blocks that each stack can still take */
    uint64_t error_size;             /* a size_t, which may be wider than a word */
    zone_word park_limit; /* requests of up to this size may look for a parked block unlocked */
    zone_word short_cut_limit; /* and up to this size, for a free one */
    zone_word guarded;         /* BLOCK_GUARDED or 0 */
    zone_word pools;
    zone_word config;
    zone_word largest_cache; /* the longest span ever asked for as cache */
    zone_word newest_pinned;
    bool has_cache;
    bool is_tight;   /* something has had to be purged */
    bool has_upkeep; /* the program calls zone_upkeep() */
    zone_word error_status;
    zone_word error_block;
};

static inline const zone_config *config_of(const zone_heap *heap)
{
    return (const zone_config *)pointer_to(heap->config);
}

static inline zone_pool *first_pool(const zone_heap *heap)
{
    return (zone_pool *)pointer_to(heap->pools);
}

static inline zone_pool *slower_pool(const zone_pool *pool)
{
    return (zone_pool *)pointer_to(pool->slower);
}

static inline bool pool_holds(const zone_pool *pool, zone_word address)
{
    return address - pool->start < pool->end - pool->start;
}

static inline bool is_exclusive(const zone_pool *pool)
{
    return pool->plain_limit == 0;
}

static inline bool has_strays(const zone_pool *pool)
{
    return pool->first_stray < pool->frontier;
}

/* The next block of a walk over the cache, which leaps from the last stray to the frontier. */
static inline zone_word scan_next(const zone_pool *pool, zone_word block)
{
    if (block < pool->frontier && block > pool->last_stray && is_pinned(block)) {
        return pool->frontier;
    }
    return block + span_of(block);
}

/* With this much free at the frontier, tight packing is not worth a copy. */
static inline bool is_roomy(const zone_pool *pool)
{
    return is_free(pool->frontier) && free_span(pool->frontier) > (pool->end - pool->start) >> 2;
}

/* Blocks to look at on behalf of a span: few enough that the cost is the same in any heap, and
 * fewer for a small span, whose reload would cost less than the search. */
static inline unsigned steps_for(zone_word span)
{
    return span / 8 < MOST_STEPS - FEWEST_STEPS ? FEWEST_STEPS + (unsigned)span / 8 : MOST_STEPS;
}

/* Blocks to look at before giving up: one more for each that the span could cover. */
static inline zone_word most_steps_for(zone_word span)
{
    return MOST_STEPS + span / MIN_SPAN;
}

/* What one allocation or one round of upkeep may do to the cache. */
typedef struct zone_job {
    zone_heap *heap;
    zone_word budget; /* bytes that it may still copy */
    bool may_purge;
} zone_job;

typedef struct zone_place {
    zone_pool *pool;
    zone_word gap; /* a free block of that pool, or 0 */
} zone_place;

/* pool.c: blocks enter and leave the free lists. */
zone_pool *zonekit_pool_of(const zone_heap *heap, zone_word address);
void zonekit_write_header(zone_word block, zone_word span, zone_word flags, zone_word link);
zone_word zonekit_release(zone_pool *pool, zone_word block, zone_word span);
zone_word zonekit_find_free(const zone_bins *bins, zone_word span, unsigned probes);
zone_word zonekit_take(zone_pool *pool, zone_word gap, zone_word at, zone_word span);
void zonekit_note_stray(zone_pool *pool, zone_word block);
void zonekit_unpin(zone_pool *pool, zone_word block, zone_word change);
void zonekit_move_frontier(zone_pool *pool, zone_word to);
zone_word zonekit_scan_start(zone_pool *pool);

/* free.c */
zone_status zonekit_free_checked(zone_heap *heap, void *payload);
void zonekit_free_block(zone_heap *heap, zone_pool *pool, zone_word block);
bool zonekit_unpark(zone_heap *heap);
void zonekit_end_quarantine(zone_pool *pool, zone_word bytes_to_keep);

/* cache.c: cache gives way. Those that make room return a free block, or 0. */
void zonekit_purge(const zone_job *job, zone_pool *pool, zone_word block);
void zonekit_move(zone_job *job, zone_pool *from, zone_word block, zone_pool *to, zone_word gap);
bool zonekit_vacate(zone_job *job, zone_pool *pool, zone_word start, zone_word span);
void zonekit_settle(zone_job *job, const zone_block_info *from, zone_pool *pool, zone_word block);
zone_word zonekit_find_room(zone_job *job, zone_pool *pool, zone_word span, unsigned min_age);

/* gather.c */
bool zonekit_gather(zone_job *job, zone_pool *pool, zone_word start, zone_word span,
                    const zone_place *spare);

/* upkeep.c */
void zonekit_age_a_little(zone_pool *pool);
void zonekit_tend_after(zone_job *job, zone_pool *pool, zone_word block, bool missed);

/* place.c */
void *zonekit_allocate(zone_heap *heap, const zone_request *request);

/* inspect.c */
void zonekit_describe(const zone_pool *pool, zone_word block, zone_block_info *info);
zone_status zonekit_explain_failure(const zone_heap *heap, const zone_request *request);

/* call.c: what every public call does first and last. */
void zonekit_enter(const zone_heap *heap);
void zonekit_leave(const zone_heap *heap);
zone_status zonekit_report(zone_heap *heap, zone_status status, const void *block, size_t size);
zone_pool *zonekit_accept(zone_heap *heap, const void *payload);

#ifdef ZONE_TRACE
void zonekit_trace(const zone_heap *heap, const zone_call *call);
#define TRACE_CALL(heap, ...) zonekit_trace(heap, &(const zone_call){__VA_ARGS__})
#else
#define TRACE_CALL(heap, ...) ((void)0)
#endif

static inline bool requires_pool(const zone_request *request)
{
    return request->caps != 0 || request->placement == ZONE_PLACE_REQUIRE;
}

/* Where the request's block must end in this pool; 0 if the pool is closed to it. */
static inline zone_word hard_limit(const zone_pool *pool, const zone_request *request)
{
    const bool named = request->placement != ZONE_PLACE_ANY && request->pool == pool->index;
    if ((pool->caps & request->caps) != request->caps ||
        (!named && (request->placement == ZONE_PLACE_REQUIRE ||
                    (is_exclusive(pool) && request->caps == 0)))) {
        return 0;
    }
    return requires_pool(request) || request->tag >= ZONE_TAG_PURGE_LEVEL ? pool->end
                                                                          : pool->reserve_start;
}

#endif
