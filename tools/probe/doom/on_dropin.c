/* Allocator `zone`: the drop-in that a port links, under other names. */
#include "doom/engine/symbols.h"
#include "probe/doom/allocators.h"
#include "probe/doom/dropin_names.h"
#include "zonekit/doom.h"

DECLARE_ZONE_CALLS(dropin_);

static void start(const zone_config *config)
{
    Z_Configure(config);
    Z_Init();
}

static void *or_stop(void *block, size_t size)
{
    if (block == NULL) {
        I_Error("malloc: failed on allocation of %zu bytes", size);
    }
    return block;
}

static void *allocate_aligned(size_t size, size_t alignment)
{
    return or_stop(zone_alloc_aligned(Z_Heap(), alignment, size, ZONE_TAG_STATIC, NULL), size);
}

static void *resize(void *block, size_t size)
{
    return or_stop(zone_realloc(Z_Heap(), block, size), size);
}

static void upkeep(size_t bytes)
{
    zone_upkeep(Z_Heap(), bytes);
}

static zone_stats stats(size_t pool)
{
    return zone_get_stats(Z_Heap(), pool);
}

static zone_status failure_cause(size_t size)
{
    (void)size;
    return zone_last_error(Z_Heap()).status;
}

const live_allocator dropin_allocator = {
    .start = start,
    .allocate = Z_Malloc,
    .allocate_aligned = allocate_aligned,
    .resize = resize,
    .release = Z_Free,
    .release_tags = Z_FreeTags,
    .change_tag = Z_ChangeTag2,
    .change_owner = Z_ChangeUser,
    .check = Z_CheckHeap,
    .upkeep = upkeep,
    .stats = stats,
    .failure_cause = failure_cause,
};
