/* Allocator `zone`: the drop-in that a port links, under other names. */
#include "probe/doom/allocators.h"
#include "probe/doom/dropin_names.h"
#include "zonekit/doom.h"

DECLARE_ZONE_CALLS(dropin_);

static void start(const zone_config *config)
{
    Z_Configure(config);
    Z_Init();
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
    .release = Z_Free,
    .release_tags = Z_FreeTags,
    .change_tag = Z_ChangeTag2,
    .change_owner = Z_ChangeUser,
    .check = Z_CheckHeap,
    .upkeep = upkeep,
    .stats = stats,
    .failure_cause = failure_cause,
};
