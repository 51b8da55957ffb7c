/* zonekit: a zone allocator over any number of fast and slow pools.
 * SPDX-License-Identifier: MIT
 *
 * A heap is a chain of pools, fastest first. Each block has a tag, and may have
 * an owner: a pointer of yours that the heap keeps pointing at the block.
 *
 * A block tagged below ZONE_TAG_PURGE_LEVEL is pinned: it stays where it is
 * until you free it. Any other block is cache. The heap may purge it (the owner
 * becomes NULL) or move it (the owner is rewritten), but only inside a call that
 * allocates and in zone_upkeep(), and with ZONE_PINS_AGAIN in zone_free_tags().
 * Read the owner again after those calls.
 *
 * An owner must outlive its block and must not lie inside a cache block.
 *
 * Cache is in use if it was allocated or retagged in this frame or the one
 * before, and otherwise idle. zone_upkeep() ends a frame. Until it is first
 * called, a frame ends whenever a 64th of the heap has been loaded.
 *
 * Unless a zone_policy trades them away, the heap promises this:
 * - An allocation purges nothing while a free block would hold it (one of its
 *   pool, if it prefers one). Upkeep purges no block for which a pool has room.
 * - No block in use is purged while a run of idle cache would make the room.
 *   To stay bounded, both searches look at 1,024 blocks of a kind in each pool.
 * - Of blocks with an owner, the last to be allocated or retagged in this frame
 *   is the last to move or go.
 * - Cache that was pinned while it was filled is worth as much as any other.
 * - One allocation copies at most 32K plus four times its size. In all, the
 *   heap copies at most a quarter of the bytes that are loaded and retagged.
 * - A reserve is always there for those who may use it.
 * - The heap stores only whole words in its pools. */
#ifndef ZONEKIT_ZONE_H
#define ZONEKIT_ZONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tags run from 1 to ZONE_TAG_MAX, numbered as in doomgeneric. */
enum {
    ZONE_TAG_FREE = 0,        /* only reported, by zone_walk() */
    ZONE_TAG_STATIC = 1,      /* 1 to 4: pinned */
    ZONE_TAG_LEVEL = 5,       /* 5 and 6: pinned, and not reused at once when freed */
    ZONE_TAG_PURGE_LEVEL = 7, /* from here up: cache, which needs an owner */
    ZONE_TAG_CACHE = 8,
    ZONE_TAG_MAX = 15
};

#ifdef ZONE_LAYOUT_32
typedef uint32_t zone_word;
#else
typedef uintptr_t zone_word;
#endif

/* Every payload is aligned to this: 8 bytes with 32-bit pointers, 16 with 64. */
#define ZONE_ALIGNMENT (2 * sizeof(zone_word))

/* Bytes that zone_upkeep() may move in a frame, unless you know better. */
#define ZONE_DEFAULT_UPKEEP_BYTES ((size_t)131072)

/* Pool capabilities. The higher bits are yours to define. */
enum { ZONE_CAP_DMA = 1, ZONE_CAP_EXEC = 2, ZONE_CAP_BYTE_WRITE = 4 };

typedef struct zone_heap zone_heap;

typedef struct zone_pool_config {
    void *base;    /* any alignment */
    size_t size;   /* includes all bookkeeping; at most 2 GiB of it is used */
    uint32_t caps; /* ZONE_CAP_* bits that this memory has */
    /* Bytes that only requests which require this pool or its caps may take; not
     * even cache, which could be pinned there. It holds one block of this size,
     * aligned to at most 64. For several, add their headers and alignments. */
    size_t reserve;
    bool exclusive; /* only requests that name this pool, or need its caps, may use it */
    /* What an access costs, in any unit. Neighbours of equal cost are banks of one
     * tier. 0 stands for "slower than the pool before". */
    uint32_t cycles;
    /* Bytes of processor cache in front of the pool. Blocks are promoted from it
     * half as often, and without ZONE_PROMOTE_EAGERLY not while those used in a
     * frame fit there. */
    uint32_t cache_size;
} zone_pool_config;

typedef enum zone_heat { ZONE_HEAT_UNKNOWN, ZONE_HEAT_COLD, ZONE_HEAT_HOT } zone_heat;

/* A heat between hot and cold: the block takes a place in the fastest tier only if that leaves
 * this many K of the tier unpinned. They count in eights, up to 2,024. A hot block leaves
 * nothing, and a cold one seven eighths of the tier, and at least ZONE_HOT_BYTES. */
#define ZONE_HEAT_LEAVE(k) (ZONE_HEAT_HOT + (k)*1024 / ZONE_LEAVE_UNIT)
enum { ZONE_LEAVE_UNIT = 8192, ZONE_HINT_SERIES_MAX = 6 };

/* As a hint's size: every size from `bytes` up, as far as the next such hint, that has no hint of
 * its own. These sort after all others. */
#define ZONE_SIZE_FROM(bytes) (0x80000000U + (bytes))

/* What a profile says of the requests with one size, tag and kind of ownership.
 * `zonereplay tune` writes tables of these. Hints only steer which pool a block
 * gets, and how soon it is purged.
 *
 * Several hints for the same requests are a series: the first is for the first
 * request, and so on, and the last, or the 256th, for all the rest. A resize and
 * a request that fails have a turn too. zone_free_tags() starts the series of its
 * tags again. Of more than ZONE_HINT_SERIES_MAX that have begun, the later ones
 * keep to their first hint. */
typedef struct zone_hint {
    uint32_t size; /* as requested, or ZONE_SIZE_FROM(); 0 for every size that has no other hint */
    uint8_t tag;
    uint8_t owned; /* 1 if the request has an owner */
    uint8_t heat;  /* a zone_heat, or ZONE_HEAT_LEAVE() */
    uint8_t brief; /* 1 if the block is pinned only for a moment and then becomes cache */
} zone_hint;

typedef enum zone_status {
    ZONE_OK,
    ZONE_FULL,          /* pinned blocks leave too few bytes */
    ZONE_FRAGMENTED,    /* enough bytes, but no gap between pinned blocks holds them */
    ZONE_TOO_LARGE,     /* larger than every pool allowed, even empty */
    ZONE_NO_POOL,       /* no pool has the index or the capabilities required */
    ZONE_BAD_TAG,       /* outside 1 to ZONE_TAG_MAX */
    ZONE_BAD_ALIGNMENT, /* not a power of two */
    ZONE_NEEDS_OWNER,   /* a cache tag on a block without an owner */
    ZONE_BAD_POINTER,   /* not a block of this heap */
    ZONE_DOUBLE_FREE,   /* the block is already free */
    ZONE_OVERRUN,       /* debug builds: bytes past the payload were written */
    ZONE_STALE_OWNER,   /* debug builds: an owner lies in freed memory or in cache */
    ZONE_CORRUPT        /* the heap's own records are damaged */
} zone_status;

typedef struct zone_error {
    zone_status status;
    const void *block; /* the payload concerned, if any */
    size_t size;       /* bytes requested, if an allocation failed */
} zone_error;

/* A block as zone_walk() and the callbacks see it. */
typedef struct zone_block_info {
    void *payload;
    void **owner;
    size_t size;   /* usable bytes: at least those requested */
    size_t offset; /* from the pool's base to the block's first byte, header included */
    size_t span;   /* bytes taken from the pool, header included */
    size_t pool;
    int tag;
} zone_block_info;

typedef enum zone_placement {
    ZONE_PLACE_ANY,     /* the heap chooses */
    ZONE_PLACE_PREFER,  /* `pool` if it can be made to fit there, purging if need be */
    ZONE_PLACE_REQUIRE, /* `pool` or failure */
    ZONE_PLACE_FIXED    /* the heap chooses, and then never moves the block */
} zone_placement;

/* Zero stands for "no demand" in every field after `tag`. A cache block with
 * any demand can be purged, but is never moved. A block takes two more words to
 * record its demands, unless it only requires a pool. */
typedef struct zone_request {
    size_t size;
    int tag;
    void **owner;
    size_t alignment; /* a power of two */
    uint32_t caps;    /* the pool must have all of these */
    zone_placement placement;
    size_t pool;
} zone_request;

typedef enum zone_call_kind {
    ZONE_CALL_ALLOC,        /* request; block is NULL if it failed */
    ZONE_CALL_REALLOC,      /* previous, request.size; block is NULL if it failed */
    ZONE_CALL_FREE,         /* block */
    ZONE_CALL_FREE_TAGS,    /* request.tag to high_tag */
    ZONE_CALL_CHANGE_TAG,   /* block, request.tag, request.owner */
    ZONE_CALL_CHANGE_OWNER, /* block, request.owner */
    ZONE_CALL_UPKEEP        /* a frame has ended */
} zone_call_kind;

typedef struct zone_call {
    zone_call_kind kind;
    const void *block;
    const void *previous;
    zone_request request;
    int high_tag;
} zone_call;

/* Habits of a program that the heap cannot see for itself. All but the last trade
 * some of the promises above for speed or a tighter fit. */
enum {
    /* Memory is so tight that a pinned block may purge to get the lowest place, even
     * a block that has just been released. Its search for that place is not bounded. */
    ZONE_PACK_PINNED = 1,
    /* Cache is read many times over, so it is worth any copy or purge that brings
     * it into the fastest tier once its use lasts. Until zone_upkeep() is first
     * called, every allocation does its work and ends a frame. */
    ZONE_PROMOTE_EAGERLY = 2,
    /* Hot cache that was released and never retagged may be in use all the same. It
     * ages slowly, and is purged rather than kept in a slow tier. */
    ZONE_SILENT_USES = 4,
    /* Cache that was released and not retagged since will be pinned again, wherever
     * it lies; hot cache, only if it was pinned across a frame's end. Such cache is
     * purged first. Once the heap has had to purge, zone_free_tags() walks every
     * block to purge it, and so does upkeep after a pin that spanned frames. */
    ZONE_PINS_AGAIN = 8,
    /* Freed level blocks are still read. They stay intact even if cache must go. */
    ZONE_READS_FREED = 16,
    /* Frame after frame uses much the same cache. The heap takes several frames for
     * one, or all those without a load, which makes most retags and upkeep free.
     * It looks only briefly for idle cache before it purges some in use. */
    ZONE_STEADY_FRAMES = 32,
    /* Small owned blocks take a word more, for a header that data is unlikely to
     * resemble. Bad pointers are then noticed in any build. */
    ZONE_CHECK_POINTERS = 64
};

/* What a policy may go by, besides the request. */
typedef struct zone_outlook {
    size_t level_requests; /* without an owner, since level tags were last freed */
    bool slow_is_cached;   /* the second tier has a `cache_size` */
    zone_word notes;       /* the policy's own, to change as it likes; 0 at first */
} zone_outlook;

/* A block with an owner that leaves fewer bytes is hot. While it is in use as
 * cache, it outlasts other cache. With ZONE_PROMOTE_EAGERLY one use promotes it,
 * even over a run of cache of which a little is in use. */
#define ZONE_HOT_BYTES 24576U

typedef struct zone_policy {
    uint32_t habits;
    /* How many bytes of the fastest tier must stay unpinned for this block to be
     * pinned there, while a slower tier has room. It is asked once for each request,
     * a resize included, with the lock held. Optional; hints overrule it, and so does a size of
     * over half the last pool. */
    size_t (*leave)(const zone_request *request, zone_outlook *outlook);
} zone_policy;

/* The heap keeps a pointer to this structure, so it must outlive the heap, and
 * so must `hints` and `policy`. All but the pools is optional. Callbacks run
 * with the lock held and must not call the heap. */
typedef struct zone_config {
    const zone_pool_config *pools; /* fastest first; read only by zone_init() */
    size_t pool_count;
    const zone_hint *hints; /* ascending by size, then tag, then owned */
    size_t hint_count;
    void *context; /* passed to every callback */
    void (*lock)(void *context);
    void (*unlock)(void *context);
    void (*on_error)(void *context, const zone_error *error);
    /* A cache block has been moved to `to`, which no other block holds, or purged if
     * `to` is NULL. */
    void (*on_evict)(void *context, const zone_block_info *from, const zone_block_info *to);
    /* Each call that changes a block. Only a library built with ZONE_TRACE calls it. */
    void (*on_call)(void *context, const zone_call *call);
    void *observer; /* if set, on_evict and on_call get this in place of `context` */
    const zone_policy *policy;
    bool never_move; /* cache is purged, but stays where it is until then */
} zone_config;

typedef struct zone_stats {
    size_t size;         /* the sum of the next four; 0 for a pool too small to use */
    size_t pinned_bytes; /* this and the next two include block headers */
    size_t cached_bytes;
    size_t free_bytes;
    size_t control_bytes;
    size_t pinned_blocks;
    size_t cached_blocks;
    size_t largest_free;     /* largest plain request that one run of free bytes holds */
    size_t largest_possible; /* largest plain request that succeeds, purging if it must */
} zone_stats;

#define ZONE_ALL_POOLS SIZE_MAX

/* Builds a heap inside the pools themselves. A pool too small to hold a block
 * stays unused. NULL if pools overlap, or if none but an exclusive one can hold
 * the heap's records. */
zone_heap *zone_init(const zone_config *config);

/* Adds a pool before the first with more `cycles`, or last, with the next unused index. Fails
 * with ZONE_NO_POOL if it overlaps another or is too small to hold a block. */
zone_status zone_add_pool(zone_heap *heap, const zone_pool_config *pool);

/* Returns `size` bytes and, given an owner, stores the same pointer there.
 * On failure returns NULL with every block intact; see zone_last_error().
 * The search is bounded whatever the number of blocks. Only if that finds no
 * place is every block tried, before the call fails. docs/algorithm.md has the
 * bounds. */
void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner);

/* zone_alloc() with an alignment, a preferred or required pool, or capabilities. */
void *zone_alloc_request(zone_heap *heap, const zone_request *request);

/* zone_alloc() at a multiple of `alignment`, a power of two. */
void *zone_alloc_aligned(zone_heap *heap, size_t alignment, size_t size, int tag, void **owner);

/* Resizes a block, keeping its contents, tag, owner and every demand of its
 * request. It grows over free bytes and cache on either side, or goes elsewhere,
 * though not out of an exclusive pool that it named. Its heat counts only if it goes.
 * NULL for `block` allocates with ZONE_TAG_STATIC. On failure returns NULL and
 * leaves the block as it was. */
void *zone_realloc(zone_heap *heap, void *block, size_t size);

/* Frees a block of any pool in constant time and sets its owner to NULL.
 * Ignores NULL. A block of up to 190 words with a level tag keeps its contents
 * for a while. Every build checks the block's header; debug builds are sure to
 * notice a bad pointer. */
void zone_free(zone_heap *heap, void *block);

/* zone_free() that returns the error as well as reporting it. NULL is one. */
zone_status zone_free_checked(zone_heap *heap, void *block);

/* Frees every block tagged `low` to `high`. Their owners may lie inside one
 * another. Linear in the number of blocks. */
void zone_free_tags(zone_heap *heap, int low, int high);

/* Retags a block and marks it as just used: call it on every use of a cache
 * block. Constant time; moves and purges nothing. */
zone_status zone_change_tag(zone_heap *heap, void *block, int tag);

/* The start of every heap, for the function below. Its fields are private. */
typedef struct zone_recency {
    zone_word mask; /* 0 if every call must reach the library */
    zone_word fresh;
    zone_word latest;
    zone_word lent; /* the cache last given another tag, until a call that could move any */
} zone_recency;

/* zone_change_tag() in a few instructions, for cache that has just been used: to use
 * it again, to pin it, or to release it if nothing was allocated or pinned since.
 * If it returns false, call zone_change_tag(). */
static inline bool zone_use_again(zone_heap *heap, void *block, int tag)
{
    zone_recency *const recency = (zone_recency *)(void *)heap;
    zone_word *const head = (zone_word *)block - 2;
    const zone_word address = (zone_word)(uintptr_t)block;
    if (recency->mask == 0) {
        return false;
    }
    const zone_word change = (*head & recency->mask) ^ (recency->fresh + ((zone_word)tag << 4));
    if (change != 0) {
        const bool was_cache = (*head & 0xF0) >= ZONE_TAG_PURGE_LEVEL << 4;
        if ((change & ~(zone_word)0xF0) != 0 || (unsigned)tag - 1 >= ZONE_TAG_MAX ||
            (!was_cache && recency->lent != address)) {
            return false;
        }
        *(volatile zone_word *)head = *head ^ change; /* the whole word, not just a byte */
        recency->lent = address;
    }
    recency->latest = address;
    return true;
}

/* Gives the block a new owner, or none, and stores its address there. The old
 * owner is left as it is. */
zone_status zone_change_owner(zone_heap *heap, void *block, void **owner);

/* Call between frames, holding no pointer into cache. Brings cache that is in
 * use into faster tiers, copying at most `byte_budget` bytes. May purge idle
 * cache to make room. Its work follows what was used in the frame, not the
 * number of blocks. Returns the bytes copied. Optional. */
size_t zone_upkeep(zone_heap *heap, size_t byte_budget);

/* Describes a block in use. False, with an error reported, if it is not one. */
bool zone_block_get_info(zone_heap *heap, void *block, zone_block_info *info);

/* Visits every block, free ones too, pool by pool in address order, until
 * `visit` returns false. `visit` must not call the heap. */
void zone_walk(zone_heap *heap, bool (*visit)(void *context, const zone_block_info *block),
               void *context);

/* Totals of one pool or of ZONE_ALL_POOLS. Linear in the number of blocks. */
zone_stats zone_get_stats(zone_heap *heap, size_t pool);

/* Verifies every block and free list of every pool. Linear in the number of blocks. */
zone_status zone_check(zone_heap *heap);

/* The latest error; its status is ZONE_OK if there has been none. */
zone_error zone_last_error(zone_heap *heap);

/* A few words on a status, such as "memory is fragmented". */
const char *zone_status_text(zone_status status);

#ifdef __cplusplus
}
#endif

#endif
