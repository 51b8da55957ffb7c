/* Allocator `engine`: the z_zone.c that the engine came with, on one pool. It has no callbacks, so
 * its purges go uncounted, and its statistics are read from the headers of a stock zone. */
#include "doom/classic/classic.h"
#include "probe/doom/allocators.h"
#include "probe/wrap.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void REAL(Z_Init)(void);
void *REAL(Z_Malloc)(int size, int tag, void *user);
void REAL(Z_Free)(void *ptr);
void REAL(Z_FreeTags)(int lowtag, int hightag);
void REAL(Z_ChangeTag2)(void *ptr, int tag, const char *file, int line);
void REAL(Z_ChangeUser)(void *ptr, void **user);
void REAL(Z_CheckHeap)(void);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

enum { STOCK_TAG_FREE = 4 };

typedef struct stock_header {
    uint32_t span;
    void **owner;
    int32_t tag;
} stock_header;

static zone_pool_config pool;

WRAP(void *, I_ZoneBase, int *size)
{
    *size = (int)pool.size;
    return pool.base;
}

static void start(const zone_config *config)
{
    pool = config->pools[0];
    REAL(Z_Init)();
}

static void note_gap(size_t *largest, size_t span)
{
    if (span > *largest + CLASSIC_HEADER_BYTES) {
        *largest = span - CLASSIC_HEADER_BYTES;
    }
}

static zone_stats stats(size_t index)
{
    (void)index;
    zone_stats sum = {.size = pool.size};
    size_t gap = 0;
    for (size_t offset = CLASSIC_CONTROL_BYTES; offset < pool.size;) {
        const stock_header *block = (const stock_header *)((const char *)pool.base + offset);
        if (block->span < CLASSIC_HEADER_BYTES || block->span > pool.size - offset) {
            break; /* the port has changed the layout */
        }
        gap += block->span;
        if (block->tag == STOCK_TAG_FREE) {
            sum.free_bytes += block->span;
            note_gap(&sum.largest_free, block->span);
        } else if (block->tag >= ZONE_TAG_PURGE_LEVEL) {
            sum.cached_bytes += block->span;
            sum.cached_blocks++;
        } else {
            sum.pinned_bytes += block->span;
            sum.pinned_blocks++;
            gap = 0;
        }
        note_gap(&sum.largest_possible, gap);
        offset += block->span;
    }
    sum.control_bytes = pool.size - sum.free_bytes - sum.cached_bytes - sum.pinned_bytes;
    return sum;
}

static zone_status failure_cause(size_t size)
{
    const zone_stats now = stats(0);
    const uint64_t span = (uint64_t)size + CLASSIC_HEADER_BYTES;
    if (span > now.size - now.control_bytes) {
        return ZONE_TOO_LARGE;
    }
    return span > now.free_bytes + now.cached_bytes ? ZONE_FULL : ZONE_FRAGMENTED;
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
