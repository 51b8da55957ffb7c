#include "zonereplay/sim/heap.h"

#include <stdlib.h>

#include "common/support/units.h"
#include "doom/classic/classic.h"
#include "zonereplay/sim/low_memory.h"

enum { OWNERS_PER_CHUNK = 16384 };

/* An eviction reports the owner's address, from which this gives the id. */
struct owner_cell {
    void *pointer;
    uint32_t id;
};

typedef struct heap_setup {
    zone_config config;
    zone_pool_config pools[BOARD_POOLS_MAX];
} heap_setup;

static void forward_eviction(void *context, const zone_block_info *from, const zone_block_info *to)
{
    const sim_heap *heap = context;
    heap->on_evict(heap->context, ((const owner_cell *)from->owner)->id, from, to);
}

/* mmap() refuses a length of 0, which a pool may have. */
static size_t mapped_size(const zone_pool_config *pool)
{
    return pool->size > 0 ? pool->size : 1;
}

bool heap_open(sim_heap *heap, const sim_config *config, sim_policy policy, bool never_move,
               meter *costs, eviction_listener *on_evict, void *context, failure *why)
{
    *heap = (sim_heap){.allocator = config->allocator,
                       .calls = config->fit_only ? &unmetered_zone_calls : &metered_zone_calls,
                       .meter = costs,
                       .on_evict = on_evict,
                       .context = context};
    if (heap->allocator == SIM_UNBOUNDED) {
        return true;
    }
    heap_setup *setup = heap->setup = must_have(low_memory_map(sizeof *setup));
    setup->config =
        (zone_config){.pools = setup->pools,
                      .pool_count = config->board.pool_count,
                      .hints = config->hints,
                      .hint_count = config->hint_count,
                      .context = heap,
                      .on_evict = forward_eviction,
                      .policy = policy == SIM_POLICY_DOOM ? heap->calls->doom_policy : NULL,
                      .never_move = never_move};
    for (size_t index = 0; index < config->board.pool_count; index++) {
        const board_pool *wanted = &config->board.pools[index];
        zone_pool_config *pool = &setup->pools[index];
        *pool = (zone_pool_config){.size = wanted->size,
                                   .caps = wanted->caps,
                                   .reserve = wanted->reserve,
                                   .exclusive = wanted->exclusive,
                                   .cycles = board_pool_cycles(&config->board, index),
                                   .cache_size = board_pool_cache_size(&config->board, index)};
        pool->base = low_memory_map(mapped_size(pool));
        if (pool->base == NULL) {
            return fail(why, "no room for a pool of %s in a 32-bit address space",
                        format_size(pool->size).text);
        }
        meter_place_pool(costs, index, pool->base, pool->size);
    }
    if (heap->allocator == SIM_CLASSIC) {
        classic_init(&setup->config);
    } else {
        heap->zone = heap->calls->init(&setup->config);
        heap->init_failure = board_is_all_exclusive(&config->board) ? ZONE_NO_POOL : ZONE_TOO_LARGE;
    }
    return true;
}

void heap_close(sim_heap *heap)
{
    for (size_t chunk = 0; chunk < heap->owner_chunks.count; chunk++) {
        low_memory_unmap(heap->owner_chunks.items[chunk], OWNERS_PER_CHUNK * sizeof(owner_cell));
    }
    free((void *)heap->owner_chunks.items);
    for (size_t pool = 0; heap->setup != NULL && pool < heap->setup->config.pool_count; pool++) {
        low_memory_unmap(heap->setup->pools[pool].base, mapped_size(&heap->setup->pools[pool]));
    }
    low_memory_unmap(heap->setup, sizeof *heap->setup);
    *heap = (sim_heap){0};
}

static void **owner_of(sim_heap *heap, uint32_t id)
{
    const size_t chunk = id / OWNERS_PER_CHUNK;
    ARRAY_EXTEND(&heap->owner_chunks, chunk + 1);
    if (heap->owner_chunks.items[chunk] == NULL) {
        heap->owner_chunks.items[chunk] =
            must_have(low_memory_map(OWNERS_PER_CHUNK * sizeof(owner_cell)));
    }
    owner_cell *cell = &heap->owner_chunks.items[chunk][id % OWNERS_PER_CHUNK];
    cell->id = id;
    return &cell->pointer;
}

/* These two end a metered call. */
static bool zone_outcome(sim_heap *heap, void *payload, zone_block_info *block, zone_status *cause)
{
    meter_leave_allocator(heap->meter);
    if (payload != NULL && heap->calls->block_get_info(heap->zone, payload, block)) {
        return true;
    }
    *cause = heap->calls->last_error(heap->zone).status;
    return false;
}

static bool classic_outcome(sim_heap *heap, void *payload, size_t size, zone_block_info *block,
                            zone_status *cause)
{
    meter_leave_allocator(heap->meter);
    if (payload == NULL) {
        *cause = classic_failure_cause(&heap->setup->config, size);
        return false;
    }
    *block = classic_block_info(&heap->setup->config, payload);
    return true;
}

/* Nothing is stored at these addresses, but the caches see them. */
static bool unbounded_outcome(sim_heap *heap, uint32_t size, zone_block_info *block)
{
    heap->unbounded_bytes += TRACE_GRAIN;
    *block = (zone_block_info){.payload = (void *)((uintptr_t)heap->unbounded_bytes + TRACE_GRAIN)};
    heap->unbounded_bytes += (size + TRACE_GRAIN - 1) / TRACE_GRAIN * TRACE_GRAIN;
    return true;
}

bool heap_alloc(sim_heap *heap, uint32_t id, const trace_object *object, int tag,
                zone_block_info *block, zone_status *cause)
{
    if (heap->allocator == SIM_UNBOUNDED) {
        return unbounded_outcome(heap, object->size, block);
    }
    void **owner = object->owned ? owner_of(heap, id) : NULL;
    if (heap->allocator == SIM_CLASSIC) {
        meter_enter_allocator(heap->meter, 1);
        void *payload = classic_alloc(&heap->setup->config, object->size, tag, owner);
        return classic_outcome(heap, payload, object->size, block, cause);
    }
    if (heap->zone == NULL) {
        *cause = heap->init_failure;
        return false;
    }
    const bool owns_late = object->late_owner && is_pinned(tag);
    const zone_request request = {.size = object->size,
                                  .tag = tag,
                                  .owner = owns_late ? NULL : owner,
                                  .alignment = object->alignment,
                                  .caps = object->caps,
                                  .placement = (zone_placement)object->placement,
                                  .pool = object->pool};
    const bool plain = request.alignment == 0 && request.caps == 0 && object->placement == 0;
    meter_enter_allocator(heap->meter, 1);
    void *payload = plain ? heap->calls->alloc(heap->zone, request.size, tag, request.owner)
                          : heap->calls->alloc_request(heap->zone, &request);
    if (owns_late && payload != NULL) {
        heap->calls->change_owner(heap->zone, payload, owner);
    }
    return zone_outcome(heap, payload, block, cause);
}

bool heap_resize(sim_heap *heap, void *payload, uint32_t size, zone_block_info *block,
                 zone_status *cause)
{
    if (heap->allocator == SIM_UNBOUNDED) {
        return unbounded_outcome(heap, size, block);
    }
    meter_enter_allocator(heap->meter, 1);
    if (heap->allocator == SIM_ZONE) {
        return zone_outcome(heap, heap->calls->resize(heap->zone, payload, size), block, cause);
    }
    /* DOOM's zone cannot resize, so a port allocates anew. */
    const zone_config *classic = &heap->setup->config;
    const zone_block_info old = classic_block_info(classic, payload);
    void *resized = classic_alloc(classic, size, old.tag, NULL);
    if (resized != NULL) {
        classic_free(classic, payload);
        classic_change_owner(resized, old.owner);
    }
    return classic_outcome(heap, resized, size, block, cause);
}

void heap_free(sim_heap *heap, void *payload)
{
    meter_enter_allocator(heap->meter, heap->allocator != SIM_UNBOUNDED);
    if (heap->zone != NULL) {
        heap->calls->release(heap->zone, payload);
    } else if (heap->allocator == SIM_CLASSIC) {
        classic_free(&heap->setup->config, payload);
    }
    meter_leave_allocator(heap->meter);
}

void heap_free_tags(sim_heap *heap, int low, int high)
{
    for (int tag = MAX(low, 0); tag <= MIN(high, ZONE_TAG_MAX); tag++) {
        heap->times_freed[tag]++;
    }
    meter_enter_allocator(heap->meter, heap->allocator != SIM_UNBOUNDED);
    if (heap->zone != NULL) {
        heap->calls->free_tags(heap->zone, low, high);
    } else if (heap->allocator == SIM_CLASSIC) {
        classic_free_tags(&heap->setup->config, low, high);
    }
    meter_leave_allocator(heap->meter);
}

void heap_change_tag_slowly(sim_heap *heap, void *payload, int tag)
{
    if (heap->zone != NULL) {
        meter_enter_allocator(heap->meter, 0);
        heap->calls->change_tag(heap->zone, payload, tag);
        meter_leave_allocator(heap->meter);
    } else if (heap->allocator == SIM_CLASSIC) {
        classic_change_tag(payload, tag);
    }
}

void heap_upkeep(sim_heap *heap, size_t bytes)
{
    if (heap->zone != NULL) {
        meter_enter_allocator(heap->meter, 1);
        heap->calls->upkeep(heap->zone, bytes);
        meter_leave_allocator(heap->meter);
    }
}

zone_stats heap_stats(sim_heap *heap, size_t pool)
{
    if (heap->zone != NULL) {
        return heap->calls->get_stats(heap->zone, pool);
    }
    if (heap->allocator == SIM_CLASSIC) {
        return classic_get_stats(&heap->setup->config, pool);
    }
    const size_t size = heap->setup != NULL ? heap->setup->pools[pool].size : 0;
    return (zone_stats){.size = size, .control_bytes = size};
}
