/* The blocks of a pool form a ring, in address order, closed by a pinned block of no size in
 * the control data. Links are offsets into the pool, so that they are 32 bits on any host. */
#include "doom/classic/classic.h"

#include "common/meter/records.h"

enum { GRAIN = 4, LARGEST_SLACK = 64 };
#define LARGEST_POOL ((size_t)INT32_MAX)

typedef struct block {
    uint32_t span;
    uint32_t tag;
    uint32_t after;
    uint32_t before;
    unsigned char owner[8]; /* bytes, because a 64-bit pointer would be misaligned here */
} block;

typedef struct ring {
    block closure;
    uint32_t rover;
    uint32_t unused;
} ring;

_Static_assert(sizeof(block) == CLASSIC_HEADER_BYTES, "a stock header is 24 bytes");
_Static_assert(sizeof(ring) == CLASSIC_CONTROL_BYTES, "a stock zone starts with 32 bytes");

/* How many words of a header the stock zone reads and writes in one step of its work. */
typedef struct header_work {
    size_t reads, writes;
} header_work;

static const header_work make_header = {.writes = 5};
static const header_work link_back = {.writes = 1};
static const header_work change_span = {.reads = 1, .writes = 2};
static const header_work be_absorbed = {.reads = 2};
static const header_work check_tag = {.reads = 1};
static const header_work walk_past = {.reads = 2};
static const header_work mark_used = {.reads = 5, .writes = 3};
static const header_work mark_free = {.reads = 5, .writes = 3};

/* Tells the meter of that work. */
static inline void charge(const block *item, header_work work)
{
    for (size_t i = 0; i < work.reads; i++) {
        meter_record((const uint32_t *)item + i, false);
    }
    for (size_t i = 0; i < work.writes; i++) {
        meter_record((const uint32_t *)item + i, true);
    }
}

static block *block_at(ring *pool, uint32_t offset)
{
    return (block *)((unsigned char *)pool + offset);
}

static uint32_t offset_of(const ring *pool, const block *item)
{
    return (uint32_t)((const unsigned char *)item - (const unsigned char *)pool);
}

static block *block_of(void *payload)
{
    return (block *)payload - 1;
}

static bool is_free(const block *item)
{
    return item->tag == ZONE_TAG_FREE;
}

static bool is_cache(const block *item)
{
    return item->tag >= ZONE_TAG_PURGE_LEVEL;
}

static void **owner_of(const block *item)
{
    void **owner;
    __builtin_memcpy((void *)&owner, item->owner, sizeof owner);
    return owner;
}

static void set_owner(block *item, void **owner)
{
    __builtin_memcpy(item->owner, (const void *)&owner, sizeof owner);
    if (owner != NULL) {
        *owner = item + 1;
    }
}

/* NULL for a pool too small to hold a block. */
static ring *ring_of(const zone_config *heap, size_t pool)
{
    const zone_pool_config *memory = &heap->pools[pool];
    return memory->size >= sizeof(ring) + sizeof(block) ? memory->base : NULL;
}

static size_t pool_holding(const zone_config *heap, const block *item)
{
    size_t pool = 0;
    while ((uintptr_t)item - (uintptr_t)heap->pools[pool].base >= heap->pools[pool].size) {
        pool++;
    }
    return pool;
}

static zone_block_info describe(const zone_config *heap, size_t pool, block *item)
{
    return (zone_block_info){.payload = item + 1,
                             .owner = owner_of(item),
                             .size = item->span - sizeof(block),
                             .offset = offset_of(heap->pools[pool].base, item),
                             .span = item->span,
                             .pool = pool,
                             .tag = (int)item->tag};
}

/* Makes the bytes from `keep` into `item` on a free block of their own. */
static void split(ring *pool, block *item, uint32_t keep)
{
    const uint32_t offset = offset_of(pool, item) + keep;
    *block_at(pool, offset) = (block){.span = item->span - keep,
                                      .tag = ZONE_TAG_FREE,
                                      .after = item->after,
                                      .before = offset_of(pool, item)};
    block_at(pool, item->after)->before = offset;
    charge(block_at(pool, offset), make_header);
    charge(block_at(pool, item->after), link_back);
    charge(item, change_span);
    item->after = offset;
    item->span = keep;
}

static void absorb_next(ring *pool, block *item)
{
    const block *next = block_at(pool, item->after);
    if (pool->rover == item->after) {
        pool->rover = offset_of(pool, item);
    }
    item->span += next->span;
    item->after = next->after;
    block_at(pool, item->after)->before = offset_of(pool, item);
    charge(next, be_absorbed);
    charge(item, change_span);
    charge(block_at(pool, item->after), link_back);
}

/* Returns the free run that the block has become part of. */
static block *release(ring *pool, block *item)
{
    void **owner = owner_of(item);
    if (owner != NULL) {
        *owner = NULL;
    }
    set_owner(item, NULL);
    item->tag = ZONE_TAG_FREE;
    charge(item, mark_free);
    charge(block_at(pool, item->before), check_tag);
    charge(block_at(pool, item->after), check_tag);
    if (is_free(block_at(pool, item->before))) {
        item = block_at(pool, item->before);
        absorb_next(pool, item);
    }
    if (is_free(block_at(pool, item->after))) {
        absorb_next(pool, item);
    }
    return item;
}

static block *purge(const zone_config *heap, size_t index, block *item)
{
    const zone_block_info info = describe(heap, index, item);
    block *run = release(ring_of(heap, index), item);
    if (heap->on_evict != NULL) {
        heap->on_evict(heap->context, &info, NULL);
    }
    return run;
}

/* The lap ends on reaching the block just before its start, which is therefore never purged. */
static block *clear_a_run(const zone_config *heap, size_t index, uint32_t span)
{
    ring *pool = ring_of(heap, index);
    block *run = block_at(pool, pool->rover);
    if (is_free(block_at(pool, run->before))) {
        run = block_at(pool, run->before);
    }
    const block *const lap_end = block_at(pool, run->before);
    while (!is_free(run) || run->span < span) {
        block *obstacle = is_free(run) ? block_at(pool, run->after) : run;
        if (obstacle == lap_end) {
            return NULL;
        }
        charge(obstacle, walk_past);
        run = is_cache(obstacle) ? purge(heap, index, obstacle) : block_at(pool, obstacle->after);
    }
    return run;
}

static uint32_t span_for(size_t size)
{
    return (uint32_t)((size + GRAIN - 1) / GRAIN * GRAIN + sizeof(block));
}

static size_t payload_within(size_t span)
{
    return span < sizeof(block) ? 0 : (span - sizeof(block)) / GRAIN * GRAIN;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

void classic_init(const zone_config *heap)
{
    for (size_t index = 0; index < heap->pool_count; index++) {
        ring *pool = ring_of(heap, index);
        if (pool != NULL) {
            const size_t size = heap->pools[index].size;
            const uint32_t first = sizeof(ring);
            *pool = (ring){.closure = {.tag = ZONE_TAG_STATIC, .after = first, .before = first},
                           .rover = first};
            *block_at(pool, first) =
                (block){.span = (uint32_t)(size < LARGEST_POOL ? size : LARGEST_POOL) - first};
        }
    }
}

void *classic_alloc(const zone_config *heap, size_t size, int tag, void **owner)
{
    if (size > LARGEST_POOL) {
        return NULL;
    }
    const uint32_t span = span_for(size);
    for (size_t index = 0; index < heap->pool_count; index++) {
        ring *pool = ring_of(heap, index);
        block *item = pool != NULL ? clear_a_run(heap, index, span) : NULL;
        if (item != NULL) {
            if (item->span - span > LARGEST_SLACK) {
                split(pool, item, span);
            }
            charge(item, mark_used);
            item->tag = (uint32_t)tag;
            set_owner(item, owner);
            pool->rover = item->after;
            return item + 1;
        }
    }
    return NULL;
}

void classic_free(const zone_config *heap, void *payload)
{
    block *item = block_of(payload);
    release(ring_of(heap, pool_holding(heap, item)), item);
}

void classic_free_tags(const zone_config *heap, int low, int high)
{
    for (size_t index = 0; index < heap->pool_count; index++) {
        ring *pool = ring_of(heap, index);
        for (uint32_t at = pool != NULL ? pool->closure.after : 0; at != 0;) {
            block *item = block_at(pool, at);
            charge(item, walk_past);
            if (!is_free(item) && (int)item->tag >= low && (int)item->tag <= high) {
                item = release(pool, item);
            }
            at = item->after;
        }
    }
}

void classic_change_tag(void *payload, int tag)
{
    block_of(payload)->tag = (uint32_t)tag;
}

void classic_change_owner(void *payload, void **owner)
{
    set_owner(block_of(payload), owner);
}

zone_block_info classic_block_info(const zone_config *heap, void *payload)
{
    block *item = block_of(payload);
    return describe(heap, pool_holding(heap, item), item);
}

void classic_count_block(zone_stats *stats, size_t *gap, size_t span, int tag)
{
    *gap += span;
    if (tag == ZONE_TAG_FREE) {
        stats->free_bytes += span;
        stats->largest_free = larger(stats->largest_free, payload_within(span));
    } else if (tag >= ZONE_TAG_PURGE_LEVEL) {
        stats->cached_bytes += span;
        stats->cached_blocks++;
    } else {
        stats->pinned_bytes += span;
        stats->pinned_blocks++;
        *gap = 0;
    }
    stats->largest_possible = larger(stats->largest_possible, payload_within(*gap));
    stats->control_bytes -= span;
}

zone_stats classic_get_stats(const zone_config *heap, size_t pool)
{
    zone_stats stats = {.size = heap->pools[pool].size, .control_bytes = heap->pools[pool].size};
    ring *memory = ring_of(heap, pool);
    size_t gap = 0;
    for (uint32_t at = memory != NULL ? memory->closure.after : 0; at != 0;
         at = block_at(memory, at)->after) {
        classic_count_block(&stats, &gap, block_at(memory, at)->span,
                            (int)block_at(memory, at)->tag);
    }
    return stats;
}

zone_status classic_failure_cause(const zone_config *heap, size_t size)
{
    size_t largest_pool = 0;
    uint64_t unpinned = 0;
    for (size_t index = 0; index < heap->pool_count; index++) {
        const zone_stats stats = classic_get_stats(heap, index);
        largest_pool = larger(largest_pool, stats.size - stats.control_bytes);
        unpinned += stats.free_bytes + stats.cached_bytes;
    }
    if (size > LARGEST_POOL || span_for(size) > largest_pool) {
        return ZONE_TOO_LARGE;
    }
    return span_for(size) > unpinned ? ZONE_FULL : ZONE_FRAGMENTED;
}
