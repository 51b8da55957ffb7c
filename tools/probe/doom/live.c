/* Plays the engine on real pools with a real allocator, and reports what happens. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "doom/engine/state_hash.h"
#include "doom/engine/symbols.h"
#include "probe/access.h"
#include "probe/channel.h"
#include "probe/doom/allocators.h"
#include "probe/doom/mode.h"
#include "probe/memory.h"

/* Each pool starts on a page, as in a replay. The gap after it takes the renderer's overreads. */
enum { POOL_ALIGNMENT = 4096, SMALLEST_BLOCK_SPACING = 8, FRAMES_BETWEEN_SAMPLES = 64 };

/* What the engine asked for, which an allocator may have rounded. */
typedef struct asked {
    uint32_t size;
    uint32_t tag;
} asked;

static wire_heap settings;
static const live_allocator *allocator;
static zone_pool_config pools[WIRE_POOLS_MAX];
static trace_counts pool_counts[WIRE_POOLS_MAX];
static trace_counts counts_outside_allocator;
static asked *requests; /* by the block's address */

static uint32_t pinned_by_tag[ZONE_TAG_MAX + 1];
static uint32_t pinned;
static uint32_t reported_peak;
static const block_request *pending; /* inside the allocator */

static asked *asked_of(const void *block)
{
    const size_t offset = (size_t)((const char *)block - (const char *)pools[0].base);
    return &requests[offset / SMALLEST_BLOCK_SPACING];
}

/* An allocator's accesses are not the game's. Only the engine's own zone is compiled to count
 * them, and it has one pool. */
static void enter_allocator(void)
{
    counts_outside_allocator = pool_counts[0];
    access_pause_copies();
}

static void leave_allocator(void)
{
    access_resume_copies();
    pool_counts[0] = counts_outside_allocator;
}

static void pin(const asked *it)
{
    if (it->tag < ZONE_TAG_PURGE_LEVEL) {
        pinned_by_tag[it->tag] += it->size;
        pinned += it->size;
        if (pinned > reported_peak) {
            reported_peak = pinned;
            probe_send(WIRE_PINNED, 0, pinned);
        }
    }
}

static void unpin(const asked *it)
{
    if (it->tag < ZONE_TAG_PURGE_LEVEL) {
        pinned_by_tag[it->tag] -= it->size;
        pinned -= it->size;
    }
}

static wire_place place_of(const zone_block_info *block)
{
    return (wire_place){block->pool, block->size, block->span};
}

static void on_evict(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context;
    wire_eviction eviction = {.from = place_of(from), .moved = to != NULL};
    if (to != NULL) {
        eviction.to = place_of(to);
        *asked_of(to->payload) = *asked_of(from->payload);
    }
    probe_send_data(WIRE_EVICTION, 0, 0, &eviction, sizeof eviction);
}

static const zone_hint *read_settings(void)
{
    FILE *file = fopen(WIRE_HEAP_FILE, "rb");
    if (file == NULL || fread(&settings, sizeof settings, 1, file) != 1) {
        probe_abort("cannot read the description of the heap");
    }
    zone_hint *hints = probe_reallocate(NULL, settings.hint_count + 1, sizeof *hints);
    if (fread(hints, sizeof *hints, settings.hint_count, file) != settings.hint_count) {
        probe_abort("cannot read the hints");
    }
    fclose(file);
    return hints;
}

static size_t span_of_pool(size_t pool)
{
    return (settings.pools[pool].size / POOL_ALIGNMENT + 2) * POOL_ALIGNMENT;
}

static void map_pools(void)
{
    size_t total = 0;
    for (size_t i = 0; i < settings.pool_count; i++) {
        total += span_of_pool(i);
    }
    char *base = probe_map(total);
    requests = probe_map(total / SMALLEST_BLOCK_SPACING * sizeof *requests);
    for (size_t i = 0; i < settings.pool_count; i++) {
        const wire_pool *wanted = &settings.pools[i];
        pools[i] = (zone_pool_config){.base = base,
                                      .size = wanted->size,
                                      .caps = wanted->caps,
                                      .reserve = wanted->reserve,
                                      .exclusive = wanted->exclusive != 0,
                                      .cycles = wanted->cycles};
        access_assign(base, span_of_pool(i), &pool_counts[i]);
        base += span_of_pool(i);
    }
}

static void start(void)
{
    static zone_config config = {.pools = pools, .on_evict = on_evict};
    config.hints = read_settings();
    config.hint_count = settings.hint_count;
    config.pool_count = settings.pool_count;
    map_pools();
    allocator = settings.allocator == WIRE_ZONE      ? &dropin_allocator
                : settings.allocator == WIRE_CLASSIC ? &classic_allocator
                                                     : &engine_allocator;
    enter_allocator();
    allocator->start(&config);
    leave_allocator();
}

static void report_accesses(void)
{
    for (uint32_t i = 0; probe_counts_accesses() && i < settings.pool_count; i++) {
        probe_send_data(WIRE_POOL_ACCESS, 0, i, &pool_counts[i], sizeof(trace_counts));
        pool_counts[i] = (trace_counts){0};
    }
}

static void report_pools(void)
{
    wire_pool_stats all[WIRE_POOLS_MAX] = {0};
    for (size_t i = 0; i < settings.pool_count; i++) {
        const zone_stats it = allocator->stats(i);
        all[i] = (wire_pool_stats){it.size,          it.pinned_bytes,  it.cached_bytes,
                                   it.free_bytes,    it.control_bytes, it.pinned_blocks,
                                   it.cached_blocks, it.largest_free,  it.largest_possible};
    }
    probe_send_data(WIRE_POOL_STATS, 0, 0, all, sizeof all);
}

static void finish(void)
{
    report_accesses();
    report_pools();
}

/* An allocator that has no room stops the engine. That is a result, not a fault. */
static void on_error(void)
{
    if (pending == NULL) {
        return;
    }
    leave_allocator();
    const wire_failure failure = {pending->object, allocator->failure_cause(pending->object.size)};
    if (failure.cause >= ZONE_FULL && failure.cause <= ZONE_NO_POOL) {
        probe_send_data(WIRE_NO_MEMORY, pending->tag, pinned, &failure, sizeof failure);
        finish();
        probe_end();
        _exit(EXIT_SUCCESS);
    }
}

static void *allocate(const block_request *request)
{
    pending = request;
    enter_allocator();
    void *block = allocator->allocate((int)request->object.size, request->tag, request->owner);
    leave_allocator();
    pending = NULL;
    *asked_of(block) = (asked){request->object.size, (uint32_t)request->tag};
    pin(asked_of(block));
    if (request->origin == ORIGIN_COMPOSITE ||
        (request->origin == ORIGIN_PLAIN && request->tag >= ZONE_TAG_PURGE_LEVEL)) {
        probe_send(WIRE_REBUILD, 0, 0);
    }
    return block;
}

static void release(void *block, uint32_t site)
{
    (void)site;
    enter_allocator();
    allocator->release(block);
    leave_allocator();
    unpin(asked_of(block));
}

static void release_tags(int low, int high, uint32_t site)
{
    (void)site;
    enter_allocator();
    allocator->release_tags(low, high);
    leave_allocator();
    for (int tag = ZONE_TAG_STATIC; tag < ZONE_TAG_PURGE_LEVEL; tag++) {
        if (tag >= low && tag <= high) {
            pinned -= pinned_by_tag[tag];
            pinned_by_tag[tag] = 0;
        }
    }
}

static void change_tag(void *block, int tag, uint32_t site)
{
    (void)site;
    enter_allocator();
    allocator->change_tag(block, tag, "the engine", 0);
    leave_allocator();
    asked *it = asked_of(block);
    unpin(it);
    it->tag = (uint32_t)tag;
    pin(it);
}

static void change_owner(void *block, void **owner)
{
    enter_allocator();
    allocator->change_owner(block, owner);
    leave_allocator();
}

static void check_heap(void)
{
    if (allocator->check != NULL) {
        enter_allocator();
        allocator->check();
        leave_allocator();
    }
}

static size_t total_bytes(void)
{
    size_t total = 0;
    for (size_t i = 0; i < settings.pool_count; i++) {
        total += pools[i].size;
    }
    return total;
}

static size_t free_bytes(void)
{
    size_t total = 0;
    for (size_t i = 0; i < settings.pool_count; i++) {
        const zone_stats stats = allocator->stats(i);
        total += stats.free_bytes + stats.cached_bytes;
    }
    return total;
}

static void after_read(void *buffer, size_t size, bool into_lump)
{
    (void)into_lump;
    probe_send(WIRE_LOAD, 0, size);
    access_count_bulk(buffer, size, true);
}

static void enter_level(void)
{
    reported_peak = pinned;
    probe_send(WIRE_PINNED, 0, pinned);
}

static void end_frame(void)
{
    const uint64_t hash = state_hash_update();
    const wire_state state = {(uint32_t)hash, (uint32_t)(hash >> 32)};
    probe_send_data(WIRE_STATE, 0, (uint32_t)gametic, &state, sizeof state);
    report_accesses();
    if (allocator->upkeep != NULL && settings.upkeep_bytes > 0) {
        enter_allocator();
        allocator->upkeep(settings.upkeep_bytes);
        leave_allocator();
    }
    if (probe_frames() % FRAMES_BETWEEN_SAMPLES == 0) {
        report_pools();
    }
}

const probe_mode live_mode = {
    .start = start,
    .allocate = allocate,
    .release = release,
    .release_tags = release_tags,
    .change_tag = change_tag,
    .change_owner = change_owner,
    .total_bytes = total_bytes,
    .free_bytes = free_bytes,
    .check_heap = check_heap,
    .after_read = after_read,
    .enter_level = enter_level,
    .end_frame = end_frame,
    .on_error = on_error,
    .finish = finish,
};
