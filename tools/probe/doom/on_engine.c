/* Allocator `engine`: the z_zone.c that the engine came with, on as many pools as it asks for. It
 * has no callbacks, so its purges go uncounted, and its statistics are read from the headers of a
 * stock zone. */
#include "doom/classic/classic.h"
#include "probe/channel.h"
#include "probe/doom/allocators.h"
#include "probe/wrap.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
DECLARE_ZONE_CALLS(__real_);

enum { STOCK_TAG_FREE = 4 };

typedef struct stock_header {
    uint32_t span;
    void **owner;
    int32_t tag;
} stock_header;

static const zone_config *heap;
static size_t pools_taken;

static void *take_pool(int *size)
{
    if (pools_taken == heap->pool_count) {
        probe_abort("its own zone takes more pools than the %zu given", pools_taken);
    }
    *size = (int)heap->pools[pools_taken].size;
    return heap->pools[pools_taken++].base;
}

WRAP(void *, I_ZoneBase, int *size)
{
    return take_pool(size);
}

/* SenseDoom's. */
WRAP(void, I_GetSecondaryZone, void **base, int *size)
{
    *base = take_pool(size);
}

size_t engine_pools_taken(void)
{
    return pools_taken;
}

static void start(const zone_config *config)
{
    heap = config;
    REAL(Z_Init)();
}

static zone_stats stats(size_t index)
{
    const zone_pool_config pool = heap->pools[index];
    zone_stats sum = {.size = pool.size, .control_bytes = pool.size};
    size_t gap = 0;
    for (size_t offset = CLASSIC_CONTROL_BYTES; offset < pool.size;) {
        const stock_header *block = (const stock_header *)((const char *)pool.base + offset);
        if (block->span < CLASSIC_HEADER_BYTES || block->span > pool.size - offset) {
            break; /* the port has changed the layout */
        }
        classic_count_block(&sum, &gap, block->span,
                            block->tag == STOCK_TAG_FREE ? ZONE_TAG_FREE : block->tag);
        offset += block->span;
    }
    return sum;
}

static zone_status failure_cause(size_t size)
{
    const uint64_t span = (uint64_t)size + CLASSIC_HEADER_BYTES;
    uint64_t unpinned = 0;
    bool some_pool_is_larger = false;
    for (size_t index = 0; index < pools_taken; index++) {
        const zone_stats now = stats(index);
        some_pool_is_larger |= span <= now.size - now.control_bytes;
        unpinned += now.free_bytes + now.cached_bytes;
    }
    return !some_pool_is_larger ? ZONE_TOO_LARGE : span > unpinned ? ZONE_FULL : ZONE_FRAGMENTED;
}

const live_allocator engine_allocator = {
    .start = start,
    .allocate = REAL(Z_Malloc),
    .release = REAL(Z_Free),
    .release_tags = REAL(Z_FreeTags),
    .change_tag = REAL(Z_ChangeTag2),
    .change_owner = REAL(Z_ChangeUser),
    .check = REAL(Z_CheckHeap),
    .stats = stats,
    .failure_cause = failure_cause,
};
