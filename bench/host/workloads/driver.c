#include "driver.h"

#include <string.h>
#include <sys/mman.h>

#include "zonekit/zone.h"

typedef struct driver {
    const workload *work;
    loader_kind loader;
    zone_pool_config pools[POOLS_MAX];
    zone_config config;
    zone_heap *heap;
    void **owners; /* one for each asset */
    measures totals;
} driver;

/* ZONE_LAYOUT_32 keeps addresses in 32 bits: those of blocks, of owners and of the configuration.
 */
static void *map_low(size_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    return checked(memory == MAP_FAILED ? NULL : memory);
}

static void count_move(void *context, const zone_block_info *from, const zone_block_info *to)
{
    if (to) {
        ((driver *)context)->totals.moved_bytes += from->size;
    }
}

/* Marking both ends catches a wrong owner or a short copy, without the time that filling takes. */
static void mark(char *block, size_t size, uint32_t asset)
{
    memcpy(block, &asset, sizeof asset);
    memcpy(block + size - sizeof asset, &asset, sizeof asset);
}

static void check_marks(const char *block, size_t size, uint32_t asset)
{
    if (memcmp(block, &asset, sizeof asset) != 0 ||
        memcmp(block + size - sizeof asset, &asset, sizeof asset) != 0) {
        fail("an asset has lost its contents");
    }
}

static void *allocate(driver *state, size_t size, int tag, void **owner)
{
    void *block = zone_alloc(state->heap, size, tag, owner);
    state->totals.refusals += block == NULL;
    return block;
}

static void retag_as_cache(driver *state, void *block)
{
    if (zone_change_tag(state->heap, block, ZONE_TAG_CACHE) != ZONE_OK) {
        fail("an asset cannot be retagged");
    }
}

static void load(driver *state, uint32_t asset)
{
    const size_t size = state->work->sizes[asset];
    const int tag = state->loader == LOADER_CACHE ? ZONE_TAG_CACHE : ZONE_TAG_STATIC;
    state->totals.cost += load_cost(size);
    void *block = allocate(state, size, tag, &state->owners[asset]);
    if (!block) {
        return;
    }
    mark(block, size, asset);
    if (state->loader == LOADER_SCRATCH) {
        zone_free(state->heap,
                  allocate(state, scratch_size(state->work, size), ZONE_TAG_STATIC, NULL));
    }
    if (tag != ZONE_TAG_CACHE) {
        retag_as_cache(state, block);
    }
}

static void use(driver *state, uint32_t asset)
{
    const zone_pool_config *fast = &state->pools[0];
    const size_t size = state->work->sizes[asset];
    if (state->owners[asset]) {
        retag_as_cache(state, state->owners[asset]);
    } else {
        load(state, asset);
    }
    state->totals.used_bytes += size;
    const char *block = state->owners[asset];
    if (block) {
        check_marks(block, size, asset);
        if ((uintptr_t)block - (uintptr_t)fast->base < fast->size) {
            state->totals.fast_bytes += size;
        }
    }
}

static void play(driver *state)
{
    const workload *work = state->work;
    state->heap = zone_init(&state->config);
    if (!state->heap) {
        fail("the pools hold no heap");
    }
    for (size_t i = 0; i < work->use_count; i++) {
        use(state, work->uses[i]);
        if ((i + 1) % work->uses_per_frame == 0) {
            zone_upkeep(state->heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
    }
    if (zone_check(state->heap) != ZONE_OK) {
        fail("the heap is damaged");
    }
}

static void add_pool(driver *state, size_t size)
{
    state->pools[state->config.pool_count++] =
        (zone_pool_config){.base = map_low(size), .size = size};
}

measures drive(const workload *work, size_t pool_count, loader_kind loader)
{
    const size_t owner_bytes = work->asset_count * sizeof(void *);
    driver *state = map_low(sizeof *state);
    *state = (driver){
        .work = work,
        .loader = loader,
        .config = {.pools = state->pools, .context = state, .on_evict = count_move},
        .owners = map_low(owner_bytes),
    };
    if (pool_count == 1) {
        add_pool(state, work->ram);
    } else {
        add_pool(state, work->fast_bytes);
        add_pool(state, work->ram - work->fast_bytes);
    }

    play(state);

    const measures totals = state->totals;
    for (size_t i = 0; i < state->config.pool_count; i++) {
        munmap(state->pools[i].base, state->pools[i].size);
    }
    munmap(state->owners, owner_bytes);
    munmap(state, sizeof *state);
    return totals;
}
