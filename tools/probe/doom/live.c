/* Plays the engine on real pools with a real allocator, and reports what happens. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "doom/engine/state_hash.h"
#include "doom/engine/symbols.h"
#include "probe/access.h"
#include "probe/c_heap.h"
#include "probe/caching.h"
#include "probe/channel.h"
#include "probe/doom/allocators.h"
#include "probe/doom/mode.h"
#include "probe/memory.h"
#include "probe/owners.h"
#include "probe/stack.h"
#include "probe/wrap.h"

/* Each pool starts on a page, as in a replay. The gap after it takes the renderer's overreads. */
enum { POOL_ALIGNMENT = 4096, SMALLEST_BLOCK_SPACING = 8, FRAMES_BETWEEN_SAMPLES = 64 };

enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

/* What the engine asked for, which an allocator may have rounded. */
typedef struct asked {
    uint32_t size;
    uint32_t tag : 8;
    uint32_t id : ID_BITS; /* of a block from malloc() */
} asked;

static wire_heap settings;
static const live_allocator *allocator;
static zone_pool_config pools[BOARD_POOLS_MAX];
static live_meter *live;
static bool rebuilding;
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

static size_t flash_index(void)
{
    return settings.layout.pool_count;
}

/* Moves the accesses that have been counted so far into the activity. */
static void book_accesses(void)
{
    for (size_t memory = 0; memory <= flash_index(); memory++) {
        for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
            const uint32_t accesses = live->accesses[memory].of[kind];
            const uint32_t outside = live->outside_accesses[memory].of[kind];
            live->counts.memories[memory].accesses[kind] += (uint64_t)accesses + outside;
            live->counts.memories[memory].outside_accesses += outside;
            activity_count_rebuild_accesses(&live->counts, kind, rebuilding ? accesses : 0);
        }
        live->accesses[memory] = live->outside_accesses[memory] = (trace_counts){0};
    }
}

/* Of the allocators, only the engine's own zone is compiled to count accesses. While it runs, the
 * program's accesses to its pools wait here. */
static trace_counts programs_accesses[BOARD_POOLS_MAX];
static size_t counted_pools;

static void enter_allocator(unsigned calls)
{
    for (size_t pool = 0; pool < counted_pools; pool++) {
        programs_accesses[pool] = live->accesses[pool];
        live->accesses[pool] = (trace_counts){0};
    }
    live->who = BY_ALLOCATOR;
    access_pause_copies();
    meter_enter_allocator(&live->meter, calls);
}

/* Charges what the meter has heard of. An engine's own zone tells it nothing, and its accesses are
 * left out. */
static void leave_metered_allocator(void)
{
    meter_leave_allocator(&live->meter);
    access_resume_copies();
    live->who = BY_PROGRAM;
    for (size_t pool = 0; pool < counted_pools; pool++) {
        live->accesses[pool] = programs_accesses[pool];
    }
}

/* Charges those accesses too. */
static void leave_allocator(void)
{
    for (size_t pool = 0; pool < counted_pools; pool++) {
        const uint32_t *const own = live->accesses[pool].of;
        live->counts.work[WORK_CLASSIC_READ] += own[ACCESS_READ_32];
        live->counts.work[WORK_CLASSIC_WRITE] += own[ACCESS_WRITE_32];
        live->counts.memories[pool].record_reads += own[ACCESS_READ_32];
        live->counts.memories[pool].record_writes += own[ACCESS_WRITE_32];
    }
    leave_metered_allocator();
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

static void on_evict(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context;
    meter_count_eviction(&live->meter, &live->counts, from, to);
    if (to != NULL) {
        *asked_of(to->payload) = *asked_of(from->payload);
    }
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
    for (size_t i = 0; i < settings.layout.pool_count; i++) {
        total += span_of_pool(i);
    }
    char *base = probe_map(total);
    requests = probe_map(total / SMALLEST_BLOCK_SPACING * sizeof *requests);
    for (size_t i = 0; i < settings.layout.pool_count; i++) {
        const wire_pool *wanted = &settings.pools[i];
        pools[i] = (zone_pool_config){.base = base,
                                      .size = wanted->size,
                                      .caps = wanted->caps,
                                      .reserve = wanted->reserve,
                                      .exclusive = wanted->exclusive != 0,
                                      .cycles = wanted->cycles,
                                      .cache_size = wanted->cache_size};
        caching_watch(i, base, span_of_pool(i));
        base += span_of_pool(i);
    }
}

static void report_activity(void)
{
    book_accesses();
    probe_send_data(WIRE_ACTIVITY, 0, 0, &live->counts, activity_size(flash_index() + 1));
    activity_clear(&live->counts, flash_index() + 1);
}

static void report_pools(void)
{
    wire_pool_stats all[BOARD_POOLS_MAX] = {0};
    for (size_t i = 0; i < settings.layout.pool_count; i++) {
        const zone_stats it = allocator->stats(i);
        all[i] = (wire_pool_stats){it.size,          it.pinned_bytes,  it.cached_bytes,
                                   it.free_bytes,    it.control_bytes, it.pinned_blocks,
                                   it.cached_blocks, it.largest_free,  it.largest_possible};
    }
    probe_send_data(WIRE_POOL_STATS, 0, 0, all, sizeof all);
}

static void finish(void)
{
    report_activity();
    report_pools();
}

/* An allocator that has no room stops the engine. That is a result, not a fault. */
static void on_error(void)
{
    if (pending == NULL) {
        return;
    }
    leave_allocator();
    const wire_failure refusal = {pending->object, allocator->failure_cause(pending->object.size)};
    if (refusal.cause >= ZONE_FULL && refusal.cause <= ZONE_NO_POOL) {
        probe_send_data(WIRE_NO_MEMORY, pending->tag, pinned, &refusal, sizeof refusal);
        finish();
        probe_end();
        _exit(EXIT_SUCCESS);
    }
}

static void begin_request(const block_request *request)
{
    pending = request;
    enter_allocator(1);
}

static void *end_request(void *block)
{
    leave_allocator();
    *asked_of(block) = (asked){.size = pending->object.size, .tag = (uint8_t)pending->tag};
    pin(asked_of(block));
    pending = NULL;
    return block;
}

/* DOOM's own zone cannot align, and nor need a block be on this host. */
static void *allocate_aligned(const block_request *request, size_t alignment)
{
    const uint32_t size = request->object.size;
    begin_request(request);
    return end_request(alignment != 0 && allocator->allocate_aligned != NULL
                           ? allocator->allocate_aligned(size, alignment)
                           : allocator->allocate((int)size, request->tag, request->owner));
}

static void *allocate(const block_request *request)
{
    void *block = allocate_aligned(request, 0);
    if (request->origin == ORIGIN_COMPOSITE) {
        book_accesses();
        rebuilding = true;
    }
    live->counts.rebuilds +=
        request->origin == ORIGIN_COMPOSITE ||
        (request->origin == ORIGIN_PLAIN && request->tag >= ZONE_TAG_PURGE_LEVEL);
    return block;
}

static void after_build(void *block)
{
    (void)block;
    book_accesses();
    rebuilding = false;
}

static void release(void *block, uint32_t site)
{
    (void)site;
    enter_allocator(1);
    allocator->release(block);
    leave_allocator();
    unpin(asked_of(block));
}

static void release_tags(int low, int high, uint32_t site)
{
    (void)site;
    enter_allocator(1);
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
    enter_allocator(0);
    allocator->change_tag(block, tag, "the engine", 0);
    leave_metered_allocator();
    asked *it = asked_of(block);
    unpin(it);
    it->tag = (uint8_t)tag;
    pin(it);
}

static void change_owner(void *block, void **owner)
{
    enter_allocator(0);
    allocator->change_owner(block, owner);
    leave_metered_allocator();
}

static void check_heap(void)
{
    if (allocator->check != NULL) {
        /* It is an aid to debugging, which no trace holds. */
        const activity before = live->counts;
        enter_allocator(0);
        allocator->check();
        leave_metered_allocator();
        live->counts = before;
    }
}

static size_t total_bytes(void)
{
    size_t total = 0;
    for (size_t i = 0; i < settings.layout.pool_count; i++) {
        total += pools[i].size;
    }
    return total;
}

static size_t free_bytes(void)
{
    size_t total = 0;
    for (size_t i = 0; i < settings.layout.pool_count; i++) {
        const zone_stats stats = allocator->stats(i);
        total += stats.free_bytes + stats.cached_bytes;
    }
    return total;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
size_t REAL(W_Read)(game_file *file, unsigned offset, void *buffer, size_t size);

/* The engine then uses lumps in place, by its own code. */
static void after_open(game_file *file)
{
    if (settings.mapped && file->mapped == NULL) {
        unsigned char *const image = probe_map(file->length + POOL_ALIGNMENT);
        REAL(W_Read)(file, 0, image, file->length);
        file->mapped = image;
    }
    if (file->mapped != NULL) {
        caching_watch(flash_index(), file->mapped, file->length);
    }
}

/* For an engine that maps its WAD in some way of its own. Both ends of a lump may be watched only
 * because they share a granule with its neighbours. */
static void *after_lump_in_place(const block_request *lump, void *bytes)
{
    const char *const first = bytes;
    const size_t size = lump->object.size;
    if (size > 0 &&
        (access_counter_at(first) == NULL || access_counter_at(first + size / 2) == NULL ||
         access_counter_at(first + size - 1) == NULL)) {
        caching_watch(flash_index(), bytes, size);
    }
    return bytes;
}

static void after_read(const wad_read *read)
{
    const bool was_rebuilding = rebuilding;
    book_accesses();
    rebuilding = false;
    if (settings.mapped) {
        access_count_bulk(read->file->mapped + read->offset, read->size, false);
    } else {
        live->counts.loads++;
        live->counts.load_bytes += read->size;
    }
    access_count_bulk(read->buffer, read->size, true);
    book_accesses();
    rebuilding = was_rebuilding;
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
    if (allocator->upkeep != NULL && settings.upkeep_bytes > 0) {
        enter_allocator(1);
        allocator->upkeep(settings.upkeep_bytes);
        leave_allocator();
    }
    report_activity();
    if (probe_frames() % FRAMES_BETWEEN_SAMPLES == 0) {
        report_pools();
    }
}

static heap_block find_shared(void *start)
{
    const bool is_in_pool = meter_memory_at(&live->meter, (uintptr_t)start) < flash_index();
    return is_in_pool ? (heap_block){start, asked_of(start)->size, asked_of(start)->id}
                      : (heap_block){0};
}

static block_request request_for(const wire_heap_call *call)
{
    return (block_request){.object = {.size = call->size, .site = call->site},
                           .tag = ZONE_TAG_STATIC};
}

static heap_block allocate_shared(const wire_heap_call *call)
{
    const block_request request = request_for(call);
    void *const start = allocate_aligned(&request, call->alignment);
    asked_of(start)->id = owners_new_id() & ID_MASK;
    return find_shared(start);
}

/* DOOM's own zone cannot resize, so a port allocates anew. */
static void *reallocate(heap_block block, size_t size)
{
    void *const resized = allocator->allocate((int)size, ZONE_TAG_STATIC, NULL);
    memcpy(resized, block.start, size < block.size ? size : block.size);
    allocator->release(block.start);
    return resized;
}

static void *resize_shared(heap_block block, const wire_heap_call *call)
{
    const block_request request = request_for(call);
    const asked before = *asked_of(block.start);
    begin_request(&request);
    void *const resized = allocator->resize != NULL ? allocator->resize(block.start, call->size)
                                                    : reallocate(block, call->size);
    unpin(&before);
    asked_of(end_request(resized))->id = before.id;
    return resized;
}

static void release_shared(heap_block block)
{
    release(block.start, 0);
    id_give_back(&owners.ids, block.id);
}

static const heap_source shared_heap = {find_shared, allocate_shared, resize_shared,
                                        release_shared};

static void start(void)
{
    static zone_config config = {.pools = pools, .on_evict = on_evict};
    config.hints = read_settings();
    config.hint_count = settings.hint_count;
    config.pool_count = settings.layout.pool_count;
    live = caching_start(&settings.layout,
                         settings.allocator == WIRE_ZONE ? WORK_ZONE_CALL : WORK_CLASSIC_CALL);
    map_pools();
    allocator = settings.allocator == WIRE_ZONE      ? &dropin_allocator
                : settings.allocator == WIRE_CLASSIC ? &classic_allocator
                                                     : &engine_allocator;
    allocator->start(&config);
    memset(live->accesses, 0, sizeof live->accesses);
    counted_pools = engine_pools_taken();
    if (allocator == &engine_allocator && counted_pools < config.pool_count &&
        !settings.has_spare_pools) {
        probe_abort("its own zone takes %s; classic takes any number",
                    counted_pools == 1 ? "one pool" : "fewer pools");
    }
    caching_watch_outside();
    c_heap_watch(settings.malloc_in_zone ? &shared_heap : &outside_heap);
    stack_watch(NULL);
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
    .after_build = after_build,
    .after_open = after_open,
    .after_lump_in_place = after_lump_in_place,
    .after_read = after_read,
    .enter_level = enter_level,
    .end_frame = end_frame,
    .on_error = on_error,
    .finish = finish,
};
