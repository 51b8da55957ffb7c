/* Allocator `classic`. */
#include "doom/classic/classic.h"
#include "doom/engine/symbols.h"
#include "probe/doom/allocators.h"

static const zone_config *heap;

static void start(const zone_config *config)
{
    heap = config;
    classic_init(heap);
}

static void *allocate(int size, int tag, void *owner)
{
    void *block = classic_alloc(heap, (size_t)size, tag, owner);
    if (block == NULL) {
        I_Error("Z_Malloc: failed on allocation of %d bytes", size);
    }
    return block;
}

static void release(void *block)
{
    classic_free(heap, block);
}

static void release_tags(int low, int high)
{
    classic_free_tags(heap, low, high);
}

static void change_tag(void *block, int tag, const char *file, int line)
{
    (void)file;
    (void)line;
    classic_change_tag(block, tag);
}

static zone_stats stats(size_t pool)
{
    return classic_get_stats(heap, pool);
}

static zone_status failure_cause(size_t size)
{
    return classic_failure_cause(heap, size);
}

const live_allocator classic_allocator = {
    .start = start,
    .allocate = allocate,
    .release = release,
    .release_tags = release_tags,
    .change_tag = change_tag,
    .change_owner = classic_change_owner,
    .stats = stats,
    .failure_cause = failure_cause,
};
