/* The heap layer: pools of blocks, which are split to allocate and merged when freed.
 *
 * 1. A request takes a free block of about its size from the first pool that has one.
 * 2. A freed block merges with its free neighbours, unless it is held back for a while (held.h).
 * 3. Nothing is refused until every held block has been released and every free one tried.
 *
 * The records have room for the layers above even without them, so that blocks lie at the same
 * addresses in every build. */
#ifndef ZONEKIT_LIB_HEAP_H
#define ZONEKIT_LIB_HEAP_H

#include "block.h"

#define BIN_COUNT 32U
#define PARK_CLASSES 32U
#define MAX_POOL_BYTES ((size_t)1 << 31)

/* Pinned blocks look for runs of at least this span, and find smaller holes in the bins. */
#define WIDE_SPAN 256U

#define QUEUE_LENGTH 8U

/* Marks are blocks that the layers above remember, once the heap has cache, hints or a policy. A
 * mark follows its block into a merger. */
enum {
    MARK_LOW,      /* no cache lies below it */
    MARK_FRONTIER, /* where the search for the lowest wide run starts */
    MARK_HAND,     /* where the search for cheap cache goes on */
    MARK_FOUND,    /* where that search last found some */
    MARK_GATHER,   /* where the search for free bytes to gather goes on */
    MARK_SWEEP,    /* where upkeep goes on */
    MARK_QUEUE,    /* from here up: cache that waits for a faster tier */
    MARKS_MAX = MARK_QUEUE + QUEUE_LENGTH
};

typedef struct zone_pool {
    zone_word start;
    zone_word end; /* a block without a tag stands here, so that nothing merges past it */
    zone_word free_bytes;
    zone_word next;   /* the next pool, which is no faster, or 0 */
    zone_word filled; /* a bit for each bin that is not empty */
    zone_word reserve_start;
    zone_word exclusive;
    zone_word caps;
    zone_word index;
    zone_word tier; /* 0 for the fastest pools */
    zone_word cycles;
    zone_word cache_size;
    zone_word base;
    zone_word size;
    zone_word newest_quarantined;
    zone_word quarantined_bytes;
    zone_word cheap_rate; /* a run that is worth no more ends a search */
    zone_word used_bytes; /* in this frame */
    zone_word mark_count;
    zone_word marks[MARKS_MAX];
    zone_word bins[BIN_COUNT];
    zone_word bids[QUEUE_LENGTH]; /* the rate that each queued block may displace */
} zone_pool;

/* The cache layer's time and prices; see recency.c. */
typedef struct zone_clock {
    zone_word now; /* in ticks, as are the next three */
    zone_word this_frame;
    zone_word last_frame;
    zone_word horizon;
    zone_word has_upkeep;
    zone_word tick_bytes;
    zone_word loaded_bytes; /* since the last tick */
    zone_word credit;       /* bytes that may be moved */
    zone_word going_rate;   /* cache below this rate is what has lately been purged; 0 at first */
    zone_word ghost;        /* the owner of a purged block, or 0 */
    zone_word returns;      /* ghosts in a row that were soon loaded again */
    zone_word ghost_used;
    zone_word ghost_patience;
    zone_word promotion_pause; /* frames until blocks are queued again */
    zone_word payback_frames;  /* that a promotion takes to repay its copy; 0 with one tier */
    zone_word filling;     /* owned blocks allocated pinned in this frame, less those released */
    zone_word frames_left; /* of those that are taken for one */
} zone_clock;

struct zone_heap {
    zone_recency recency;
    zone_word pools;
    /* While plain requests need no lock, limits or regard for cache, the home pool's length, or
     * less if a hint is for a smaller size; or else 0. */
    zone_word quick_size;
    /* The home pool's length, if no block has been packed either; or else 0. As a length, it lets
     * zone_free() test this and the pool at once. */
    zone_word markless_size;
    zone_word quick_head;  /* PLAIN_STATIC_HEAD, or 0 if no call may skip the lock and the checks */
    zone_word unpark_size; /* requests up to here may take a parked block without the lock */
    zone_word park_gauge;  /* the pool whose free bytes limit parking */
    zone_word park_floor;  /* the free bytes that it must have for one more block to be parked */
    zone_word park_step;
    zone_word empty_park_floor;
    zone_word config;
    zone_word habits;
    zone_word has_cache;
    zone_word has_purged;
    zone_word pool_count; /* with those that are too small to use */
    zone_word error_status;
    zone_word error_block;
    uint64_t error_size;      /* a size_t, which may be wider than a word */
    zone_word has_slow_cache; /* a processor cache stands before the second tier */
    zone_word last_pinned;    /* the latest block without an owner, until it is released */
    zone_word brief_streak;   /* how many in a row were released before the next came */
    zone_word unfilled;       /* grows with each owned static block that does not become cache */
    zone_word has_spent;      /* a block has become spent since such cache was last purged */
    zone_word level_requests; /* this and the next are the policy's zone_outlook */
    zone_word policy_notes;
    zone_word turns[ZONE_HINT_SERIES_MAX]; /* of the series of hints that have begun */
    zone_clock clock;
    zone_word parked[PARK_CLASSES];
};

ZONE_STATIC_ASSERT(no_target_pads_the_heap, offsetof(zone_heap, error_size) % 8 == 0);
ZONE_STATIC_ASSERT(recency_comes_first, offsetof(zone_heap, recency) == 0);

static inline const zone_config *config_of(const zone_heap *heap)
{
    return pointer_to(load(&heap->config));
}

static inline void *observer_of(const zone_config *config)
{
    return config->observer != NULL ? config->observer : config->context;
}

static inline bool has_cache(const zone_heap *heap)
{
    return WITH_CACHE && heap->has_cache;
}

static inline bool has_habit(const zone_heap *heap, zone_word habit)
{
    return WITH_CACHE && (load(&heap->habits) & habit) != 0;
}

/* Whether it is the last block with an owner to be allocated or retagged in this frame. */
static inline bool is_latest(const zone_heap *heap, const zone_block *block)
{
    return address_of(payload_of(block)) == heap->recency.latest;
}

static inline zone_pool *first_pool(const zone_heap *heap)
{
    return pointer_to(heap->pools);
}

#define HEAP_RECORD_BYTES round_to_unit(sizeof(zone_heap))
#define POOL_RECORD_BYTES round_to_unit(sizeof(zone_pool))

/* The pool that holds the heap's record. */
static inline zone_pool *home_pool(const zone_heap *heap)
{
    return (zone_pool *)block_at(heap, HEAP_RECORD_BYTES);
}

static inline zone_pool *next_pool(const zone_pool *pool)
{
    return pointer_to(load(&pool->next));
}

static inline zone_block *first_block(const zone_pool *pool)
{
    return pointer_to(pool->start);
}

static inline bool is_end(const zone_pool *pool, const zone_block *block)
{
    return address_of(block) == load(&pool->end);
}

ZONE_HOT bool pool_holds(const zone_pool *pool, const void *address)
{
    return address_of(address) >= load(&pool->start) && address_of(address) < load(&pool->end);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that is declared. */
#define EACH_POOL(pool, heap)                                                                      \
    for (zone_pool *pool = first_pool(heap); (pool) != NULL; (pool) = next_pool(pool))
#define EACH_BLOCK(block, pool)                                                                    \
    for (zone_block *block = first_block(pool); !is_end(pool, block); (block) = next_block(block))
/* NOLINTEND(bugprone-macro-parentheses) */

/* These two store nothing in a heap with a lock, as other threads read the sizes without it. */
static inline void end_quick_paths(zone_heap *heap)
{
    if (heap->quick_size != 0) {
        heap->quick_size = heap->markless_size = 0;
    }
}

static inline void start_keeping_marks(zone_heap *heap)
{
    if (heap->markless_size != 0) {
        heap->markless_size = 0;
    }
}

/* Call when the blocks within a span have become one. */
static inline void keep_marks(zone_pool *pool, const zone_block *block, zone_word span)
{
    for (zone_word mark = 0; mark != (WITH_CACHE ? pool->mark_count : 0); ++mark) {
        if (load(&pool->marks[mark]) - address_of(block) < span) {
            pool->marks[mark] = address_of(block);
        }
    }
}

/* Lowers MARK_FRONTIER for a block that has become free or cache. */
static inline void note_unpinned(zone_pool *pool, const zone_block *block)
{
    if (WITH_CACHE && zonekit_span(block) >= WIDE_SPAN) {
        pool->marks[MARK_FRONTIER] = lesser(pool->marks[MARK_FRONTIER], address_of(block));
    }
}

/* pool.c */

zone_pool *zonekit_pool_of(const zone_heap *heap, const void *address);

/* The block that an address lies in. Linear in the number of blocks. */
const zone_block *zonekit_block_around(const zone_pool *pool, const void *address);

/* Whether a free or used block could start here, going by its header alone. */
bool zonekit_has_header(const zone_pool *pool, const zone_block *block);

/* Makes a static block of at least `span` bytes at `at`, which is the start of the free block
 * `gap` or at least MIN_SPAN above it. */
zone_block *zonekit_take(zone_pool *pool, zone_block *gap, zone_block *at, zone_word span);

/* Frees a block, and returns the free block that it has become part of. */
zone_block *zonekit_release(zone_pool *pool, zone_block *block);

/* Frees bytes that have no header yet. */
void zonekit_release_remnant(zone_pool *pool, zone_block *start, zone_word span);

void zonekit_describe(const zone_pool *pool, const zone_block *block, zone_block_info *info);

/* init.c */

/* Lays out a pool after `reserved` bytes of other records. NULL if no block would fit. */
zone_pool *zonekit_create_pool(const zone_pool_config *config, zone_word reserved);

/* Works out what follows from the pools that the heap now has. */
void zonekit_survey_pools(zone_heap *heap);

/* report.c: records an error and tells on_error. Returns `status`. */
zone_status zonekit_report(zone_heap *heap, zone_status status, const void *block, size_t size);

#endif
