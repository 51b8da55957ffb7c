#include "memory.h"

#include "platform.h"

zone_heap *heap;
static memory_plan chosen_plan;

static void on_error(void *context, const zone_error *error)
{
    (void)context;
    platform_fail(zone_status_text(error->status));
}

void memory_start(void *iwram, void *ewram, void *vram, memory_plan plan)
{
    static zone_config config;
    const zone_pool_config pools[POOL_COUNT] = {
        [POOL_IWRAM] = {.base = iwram, .size = IWRAM_POOL_SIZE, .caps = ZONE_CAP_BYTE_WRITE},
        [POOL_EWRAM] = {.base = ewram, .size = EWRAM_POOL_SIZE, .caps = ZONE_CAP_BYTE_WRITE},
        /* Video RAM cannot store a single byte, so nothing goes there unless it asks to. */
        [POOL_VRAM] = {.base = vram, .size = VRAM_POOL_SIZE, .exclusive = true},
    };
    config = (zone_config){.pools = pools, .pool_count = POOL_COUNT, .on_error = on_error};
    heap = zone_init(&config);
    config.pools = NULL; /* only zone_init() reads them */
    if (!heap) {
        platform_fail("the pools cannot hold a heap");
    }
    chosen_plan = plan;
}

static void *alloc_in(size_t pool, size_t size, int tag, void **owner)
{
    const zone_request request = {
        .size = size, .tag = tag, .owner = owner, .placement = ZONE_PLACE_REQUIRE, .pool = pool};
    return zone_alloc_request(heap, &request);
}

void *memory_alloc(size_t size, int tag, void **owner)
{
    if (chosen_plan == PLAN_ALL_IN_EWRAM) {
        return alloc_in(POOL_EWRAM, size, tag, owner);
    }
    return zone_alloc(heap, size, tag, owner);
}

void *memory_alloc_back_buffer(size_t size)
{
    static const uint8_t pool_of[PLAN_COUNT] = {POOL_IWRAM, POOL_EWRAM, POOL_VRAM, POOL_EWRAM};
    return alloc_in(pool_of[chosen_plan], size, ZONE_TAG_STATIC, NULL);
}
