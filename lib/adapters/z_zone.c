/* A drop-in for DOOM's z_zone.c, with doomgeneric's interface and tags.
 * SPDX-License-Identifier: MIT
 *
 * The engine's interface has no handle, so this file alone keeps global state. It declares
 * what it shares with the engine, whose versions differ only in const. */
#include "zonekit/doom.h"

#include <limits.h>
#include <stdio.h>

#ifdef __GNUC__
#define RARE __attribute__((cold, noinline))
#else
#define RARE
#endif

unsigned char *I_ZoneBase(int *size);
void I_Error(const char *format, ...);

void Z_Init(void);
void *Z_Malloc(int size, int tag, void *user);
void Z_Free(void *ptr);
void Z_FreeTags(int lowtag, int hightag);
void Z_DumpHeap(int lowtag, int hightag);
void Z_FileDumpHeap(FILE *f);
void Z_CheckHeap(void);
void Z_ChangeTag2(void *ptr, int tag, const char *file, int line);
void Z_ChangeUser(void *ptr, void **user);
int Z_FreeMemory(void);
unsigned int Z_ZoneSize(void);

static struct {
    zone_heap *heap;
    zone_config config;
    zone_pool_config only_pool;
} doom;

/* I_Error() never returns, so it is called only once the heap's lock is released. */
static RARE void stop_on(zone_status status, const char *where)
{
    if (status != ZONE_OK) {
        I_Error("%s: %s", where, zone_status_text(status));
    }
}

void Z_Configure(const zone_config *config)
{
    doom.config = *config;
    doom.heap = NULL;
}

zone_heap *Z_Heap(void)
{
    return doom.heap;
}

RARE void Z_Init(void)
{
    if (doom.heap != NULL) {
        return;
    }
    if (doom.config.pool_count == 0) {
        int size = 0;
        doom.only_pool.base = I_ZoneBase(&size);
        doom.only_pool.size = size > 0 ? (size_t)size : 0;
        doom.config.pools = &doom.only_pool;
        doom.config.pool_count = 1;
    }
    if (doom.config.policy == NULL) {
        doom.config.policy = &zone_doom_policy;
    }
    doom.heap = zone_init(&doom.config);
    if (doom.heap == NULL) {
        I_Error("Z_Init: pools overlap or are too small");
    }
}

void *Z_Malloc(int size, int tag, void *user)
{
    /* zone_alloc() would link short cuts that serve only heaps without cache. */
    void *const block = zone_alloc_aligned(doom.heap, 0, (size_t)size, tag, user);
    if (block == NULL) {
        const zone_stats stats = zone_get_stats(doom.heap, ZONE_ALL_POOLS);
        I_Error("Z_Malloc: failed on allocation of %i bytes: %s (%i unpinned, largest gap %i)",
                size, zone_status_text(zone_last_error(doom.heap).status),
                (int)(stats.free_bytes + stats.cached_bytes), (int)stats.largest_possible);
    }
    return block;
}

void Z_Free(void *ptr)
{
    stop_on(zone_free_checked(doom.heap, ptr), "Z_Free");
}

void Z_FreeTags(int lowtag, int hightag)
{
    zone_free_tags(doom.heap, lowtag, hightag);
}

static RARE void change_tag_slowly(void *ptr, int tag, const char *file, int line)
{
    const zone_status status = zone_change_tag(doom.heap, ptr, tag);
    if (status != ZONE_OK) {
        I_Error("%s:%i: Z_ChangeTag: %s", file, line, zone_status_text(status));
    }
}

void Z_ChangeTag2(void *ptr, int tag, const char *file, int line)
{
    if (!zone_use_again(doom.heap, ptr, tag)) {
        change_tag_slowly(ptr, tag, file, line);
    }
}

void Z_ChangeUser(void *ptr, void **user)
{
    stop_on(zone_change_owner(doom.heap, ptr, user), "Z_ChangeUser");
}

void Z_CheckHeap(void)
{
    stop_on(zone_check(doom.heap), "Z_CheckHeap");
}

void Z_Upkeep(void)
{
    (void)zone_upkeep(doom.heap, ZONE_DEFAULT_UPKEEP_BYTES);
}

static int available_bytes(size_t pool)
{
    const zone_stats stats = zone_get_stats(doom.heap, pool);
    const size_t bytes = stats.free_bytes + stats.cached_bytes;
    return bytes < INT_MAX ? (int)bytes : INT_MAX;
}

int Z_FreeMemory(void)
{
    return available_bytes(ZONE_ALL_POOLS);
}

void Z_GetFreeMemory(int *first, int *others)
{
    *first = available_bytes(0);
    *others = Z_FreeMemory() - *first;
}

unsigned int Z_ZoneSize(void)
{
    return (unsigned int)zone_get_stats(doom.heap, ZONE_ALL_POOLS).size;
}

typedef struct dump_request {
    FILE *file;
    int low;
    int high;
} dump_request;

static bool dump_block(void *context, const zone_block_info *block)
{
    const dump_request *const dump = context;
    if (block->tag >= dump->low && block->tag <= dump->high) {
        fprintf(dump->file, "pool %u block %p size %7lu owner %p tag %2i\n", (unsigned)block->pool,
                block->payload, (unsigned long)block->size, (void *)block->owner, block->tag);
    }
    return true;
}

static void dump_heap(FILE *file, int low, int high)
{
    dump_request dump = {file, low, high};
    fprintf(file, "zone size %u, tags %i to %i (0 is free)\n", Z_ZoneSize(), low, high);
    zone_walk(doom.heap, dump_block, &dump);
}

void Z_DumpHeap(int lowtag, int hightag)
{
    dump_heap(stdout, lowtag, hightag);
}

void Z_FileDumpHeap(FILE *f)
{
    dump_heap(f, ZONE_TAG_FREE, ZONE_TAG_MAX);
}
