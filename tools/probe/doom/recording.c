/* Records what the engine asks of a zone that never purges, in terms that hold for any budget.
 *
 * A lump or a composite texture is a cached object: it keeps one id for the whole run, and each
 * lookup is a use. Everything else is a block. The accesses made while a composite is built become
 * the steps of its rebuild, and are left out of the frame's counts. */
#include <string.h>

#include "doom/engine/symbols.h"
#include "probe/access.h"
#include "probe/c_heap.h"
#include "probe/channel.h"
#include "probe/doom/arena.h"
#include "probe/lasting.h"
#include "probe/memory.h"
#include "probe/outside_recording.h"
#include "probe/owners.h"
#include "probe/stack.h"
#include "zonekit/zone.h"

typedef struct entry {
    frame_accesses accesses;
    trace_counts set_aside; /* the frame's counts, during a build */
    void *block;            /* NULL if the id is free, or the object is not resident */
    void **owner;
    uint32_t size;
    uint8_t tag;
    bool cached;
} entry;

static entry *entries;     /* by id */
static entry *first_entry; /* those before it stand for static objects */
static bool sampling;      /* every block is sampled */

typedef struct id_table {
    uint32_t *ids;
    uint32_t count;
} id_table;

static id_table lump_ids, composite_ids;

/* The first build of a composite; `id` is 0 outside one. */
static struct {
    uint32_t id;
    wire_object object;
    uint32_t patch; /* whose step is still collecting accesses */
    int patch_tag;
} build;

static entry *entry_at(uintptr_t address)
{
    return &entries[owner_at(address)];
}

static entry *last_entry(void)
{
    return &entries[owners.ids.highest];
}

static sampled_block find_block(uintptr_t address)
{
    const entry *it = entry_at(address);
    return it->block != NULL
               ? (sampled_block){.id = owner_at(address), .start = (uintptr_t)it->block}
               : outside_find(address);
}

static void count_accesses_of(entry *it)
{
    access_assign(it->block, it->size + ARENA_PADDING,
                  sampling ? access_sampled(&it->accesses.counted) : &it->accesses.counted);
}

static void follow_sampler(void)
{
    outside_follow_sampler();
    if (sampling == (probe_counts_accesses() && sampler_is_on())) {
        return;
    }
    sampling = !sampling;
    for (entry *it = first_entry; it <= last_entry(); it++) {
        if (it->block != NULL) {
            count_accesses_of(it);
        }
    }
}

static void start(void)
{
    arena_open();
    entries = probe_map((TRACE_ID_MAX + 1) * sizeof *entries);
    access_watch(outside_count);
    sampler_start(find_block);
    outside_record();
    first_entry = last_entry() + 1;
    follow_sampler();
    c_heap_watch(&outside_heap);
    stack_watch(NULL);
}

static uint32_t id_of(const entry *it)
{
    return (uint32_t)(it - entries);
}

static entry *entry_of(const void *block)
{
    entry *it = entry_at((uintptr_t)block);
    if (it->block == NULL || it->block != block) {
        I_Error("a zone call was given a pointer that is not a block");
    }
    return it;
}

static uint32_t *id_slot(id_table *table, uint32_t number)
{
    if (number >= table->count) {
        const uint32_t count = 2 * number + 1;
        table->ids = probe_reallocate(table->ids, count, sizeof *table->ids);
        memset(table->ids + table->count, 0, (count - table->count) * sizeof *table->ids);
        table->count = count;
    }
    return &table->ids[number];
}

static void name_granules(const entry *it, uint32_t id)
{
    owners_assign((uintptr_t)it->block, it->size + ARENA_PADDING, id);
}

static inline void take_lines(entry *it)
{
    if (it->block != NULL && !same_counts(&it->accesses.counted, &no_counts)) {
        it->accesses.counted.lines += access_take_lines(it->block, it->size + ARENA_PADDING);
        lasting_note_accesses(id_of(it), &it->accesses.counted);
    }
}

static inline void report_accesses(entry *it)
{
    if (accesses_end_frame(&it->accesses) && probe_counts_accesses()) {
        probe_send_data(WIRE_ACCESS, 0, id_of(it), &it->accesses.stated, sizeof(trace_counts));
    }
}

static void send_step(uint32_t id, int tag)
{
    if (tag != 0 || probe_counts_accesses()) {
        const trace_counts *counts =
            probe_counts_accesses() ? &entries[id].accesses.counted : &no_counts;
        probe_send_data(WIRE_STEP, tag, id, counts, sizeof *counts);
    }
    take_lines(&entries[id]); /* those of a build are not the frame's */
    entries[id].accesses.counted = no_counts;
}

static void end_patch_step(void)
{
    if (build.patch != 0) {
        send_step(build.patch, build.patch_tag);
        build.patch = 0;
    }
}

static void begin_build(uint32_t id, const block_request *request)
{
    sampler_flush();
    sampler_suspend(true);
    build.id = id;
    build.object = request->object;
    build.object.rebuilt = true;
    build.object.fill_tag = (uint8_t)request->tag;
    for (entry *it = first_entry; it <= last_entry(); it++) {
        it->set_aside = it->accesses.counted;
        it->accesses.counted = no_counts;
    }
}

static void after_build(void *block)
{
    const uint32_t id = id_of(entry_of(block));
    if (build.id == id) {
        end_patch_step();
        for (entry *it = first_entry; it <= last_entry(); it++) {
            if (!same_counts(&it->accesses.counted, &no_counts)) {
                send_step(id_of(it), 0);
            }
            it->accesses.counted = it->set_aside;
            it->set_aside = no_counts;
        }
        probe_send_data(WIRE_DEFINE, 0, id, &build.object, sizeof build.object);
        build.id = 0;
        sampler_suspend(false);
    }
    probe_send_use(0, id);
}

static void use(uint32_t id, int tag)
{
    if (build.id == 0) {
        probe_send_use(tag, id);
    } else if (id == build.id) {
        build.object.rest_tag = (uint8_t)tag;
    } else {
        end_patch_step();
        build.patch = id;
        build.patch_tag = tag;
    }
}

static entry *place(uint32_t id, const block_request *request, bool cached)
{
    entry *it = &entries[id];
    it->block = arena_take(request->object.size);
    it->owner = request->owner;
    it->size = request->object.size;
    it->tag = (uint8_t)request->tag;
    it->cached = cached;
    name_granules(it, id);
    count_accesses_of(it);
    if (it->owner != NULL) {
        *it->owner = it->block;
    }
    return it;
}

/* A port's own kind of cache. What refilling it takes cannot be seen, so it costs nothing. */
static void define_unknown_cache(uint32_t id, wire_object object)
{
    object.rebuilt = true;
    probe_send_data(WIRE_DEFINE, 0, id, &object, sizeof object);
}

static uint32_t lump_id(const block_request *request)
{
    uint32_t *id = id_slot(&lump_ids, request->number);
    if (*id == 0) {
        *id = owners_new_id();
        wire_object object = request->object;
        object.load_bytes = object.mapped ? 0 : object.size;
        probe_send_data(WIRE_DEFINE, 0, *id, &object, sizeof object);
    }
    return *id;
}

static uint32_t composite_id(const block_request *request)
{
    uint32_t *id = id_slot(&composite_ids, request->number);
    if (*id == 0) {
        *id = owners_new_id();
        begin_build(*id, request);
    }
    return *id;
}

static void *allocate(const block_request *request)
{
    arena_check_request(request);
    if (request->origin == ORIGIN_COMPOSITE) {
        return place(composite_id(request), request, true)->block;
    }
    if (request->origin == ORIGIN_PLAIN && request->tag < ZONE_TAG_PURGE_LEVEL) {
        const uint32_t id = owners_new_id();
        probe_send_data(WIRE_ALLOC, request->tag, id, &request->object, sizeof request->object);
        void *const block = place(id, request, false)->block;
        lasting_begin((lasting_block){id, block, request->object.size, .usage = WIRE_BLOCK_USAGE});
        return block;
    }
    const uint32_t id = request->origin == ORIGIN_LUMP ? lump_id(request) : owners_new_id();
    if (request->origin == ORIGIN_PLAIN) {
        define_unknown_cache(id, request->object);
    }
    use(id, request->tag);
    return place(id, request, true)->block;
}

/* The caller sends the message that says so. A cached object keeps its id and its counts. */
static void drop(entry *it)
{
    if (it->owner != NULL) {
        *it->owner = NULL;
    }
    sampler_flush();
    take_lines(it);
    lasting_end(id_of(it));
    name_granules(it, 0);
    access_assign(it->block, it->size + ARENA_PADDING, NULL);
    arena_discard(it->block, it->size);
    it->block = NULL;
    if (!it->cached) {
        report_accesses(it);
        *it = (entry){0};
        id_give_back(&owners.ids, id_of(it));
    }
}

static void release(void *block, uint32_t site)
{
    (void)site;
    entry *it = entry_of(block);
    drop(it);
    probe_send(WIRE_FREE, 0, id_of(it));
}

static void release_tags(int low, int high, uint32_t site)
{
    (void)site;
    /* Downwards, so that the lowest ids are the first to be used again. */
    for (entry *it = last_entry(); it >= first_entry; it--) {
        if (it->block != NULL && it->tag != 0 && it->tag >= low && it->tag <= high) {
            drop(it);
        }
    }
    probe_send(WIRE_FREE_TAGS, low, (uint32_t)high);
}

/* A trace's blocks are always pinned, so one that a port makes purgeable ends, and its id is
 * defined again as a cached object. */
static void become_cache(entry *it)
{
    if (it->owner == NULL) {
        I_Error("Z_ChangeTag: a purgeable block needs an owner");
    }
    sampler_flush();
    take_lines(it);
    report_accesses(it);
    lasting_end(id_of(it));
    probe_send(WIRE_FREE, 0, id_of(it));
    define_unknown_cache(id_of(it), (wire_object){.size = it->size, .owned = true});
    it->accesses.stated = no_counts;
    it->cached = true;
}

static void change_tag(void *block, int tag, uint32_t site)
{
    (void)site;
    entry *it = entry_of(block);
    it->tag = (uint8_t)tag;
    if (!it->cached && tag >= ZONE_TAG_PURGE_LEVEL) {
        become_cache(it);
    }
    if (it->cached) {
        use(id_of(it), tag);
    } else {
        probe_send(WIRE_RETAG, tag, id_of(it));
    }
}

static void change_owner(void *block, void **owner)
{
    entry_of(block)->owner = owner;
    *owner = block;
}

static void before_composite(void *block, uint32_t site)
{
    (void)site;
    probe_send_use(0, id_of(entry_of(block)));
}

/* The engine gets a copy, as counting needs each lump in granules of its own. */
static void *after_lump_in_place(const block_request *lump, void *bytes)
{
    if (entry_at((uintptr_t)bytes)->block != NULL) {
        return bytes; /* it is in the zone, and this engine does not retag what it finds there */
    }
    const uint32_t id = lump_id(lump);
    if (entries[id].block == NULL) {
        access_pause_copies();
        memcpy(place(id, lump, true)->block, bytes, lump->object.size);
        access_resume_copies();
    }
    return entries[id].block;
}

static void after_read(const wad_read *read)
{
    if (!read->into_lump) {
        probe_send(WIRE_LOAD, 0, read->size);
        access_count_bulk(read->buffer, read->size, true);
    }
}

static void before_load(void)
{
    sampler_note_load();
    follow_sampler();
}

static void report_frame(void)
{
    uint32_t lines = 0;
    for (entry *it = first_entry; it <= last_entry(); it++) {
        if (!accesses_are_idle(&it->accesses)) {
            take_lines(it);
            lines += it->accesses.counted.lines;
            report_accesses(it);
        }
    }
    sampler_next_frame(lines);
    follow_sampler();
}

static void end_frame(void)
{
    sampler_flush();
    outside_end_frame();
    if (probe_counts_accesses()) {
        report_frame();
    }
    lasting_end_frame();
}

const probe_mode recording_mode = {
    .start = start,
    .allocate = allocate,
    .release = release,
    .release_tags = release_tags,
    .change_tag = change_tag,
    .change_owner = change_owner,
    .total_bytes = arena_total_bytes,
    .free_bytes = arena_free_bytes,
    .before_composite = before_composite,
    .after_build = after_build,
    .after_lump_in_place = after_lump_in_place,
    .after_read = after_read,
    .before_load = before_load,
    .end_frame = end_frame,
    .finish = outside_send_usage,
};
