#include "probe/outside_recording.h"

#include <malloc.h>
#include <string.h>

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/lasting.h"
#include "probe/memory.h"
#include "probe/outside.h"
#include "probe/stack.h"

enum { FRAMES_BETWEEN_COMPARISONS = 16 };

/* Of a static object. */
typedef struct history {
    bool changed;
    uint32_t reach;
    unsigned char *snapshot; /* at the start, then after the first frame; NULL for a constant */
} history;

static history *histories; /* by id */
static bool sampling;
static uint32_t frames;
static uint32_t lines_of_frame;

static history *history_of(const outside_object *it)
{
    return &histories[outside_id(it)];
}

static bool is_accessed(const outside_object *it)
{
    return !same_counts(&it->accesses.counted, &no_counts);
}

static bool is_only_a_pool(const outside_object *it)
{
    return it->pool_bytes != 0 && it->pool_bytes >= it->size;
}

static void extend_reach(const outside_object *it, uintptr_t end)
{
    history *const past = history_of(it);
    const uint32_t reach = end - it->start < it->size ? end - it->start : it->size;
    past->reach = reach > past->reach ? reach : past->reach;
}

static void note_usage(const outside_object *it)
{
    history *const past = history_of(it);
    past->changed |= frames > 0 && has_writes(&it->accesses.counted);
    if (past->reach < it->size) {
        /* The object before it may have taken the line that they share. */
        const uintptr_t first = it->start / TRACE_LINE;
        const uint8_t *const last = memrchr(&zonekit_touched_lines[first], 1,
                                            (it->start + it->span - 1) / TRACE_LINE - first + 1);
        extend_reach(it, ((last != NULL ? (uintptr_t)(last - zonekit_touched_lines) : first) + 1) *
                             TRACE_LINE);
    }
}

static void take_lines(outside_object *it)
{
    if (it->part == REGION_HEAP) {
        lasting_note_accesses(outside_id(it), &it->accesses.counted);
    } else {
        note_usage(it);
    }
    it->accesses.counted.lines += access_take_lines((void *)it->start, it->span);
    it->accesses.counted.lines += it->accesses.counted.lines == 0;
}

static inline void report_accesses(outside_object *it)
{
    if (is_accessed(it)) {
        take_lines(it);
        lines_of_frame += it->accesses.counted.lines;
    }
    if (accesses_end_frame(&it->accesses)) {
        probe_send_data(WIRE_OUTSIDE_ACCESS, 0, outside_id(it), &it->accesses.stated,
                        sizeof(trace_counts));
    }
}

/* Finds the writes that are not counted: those at fixed addresses, and those of other libraries. */
static void compare_with_snapshot(const outside_object *it)
{
    history *const past = history_of(it);
    const unsigned char *const bytes = (const unsigned char *)it->start;
    const uint32_t known = past->changed ? past->reach : 0;
    if (past->snapshot == NULL || is_only_a_pool(it) || known == it->size ||
        memcmp(bytes + known, past->snapshot + known, it->size - known) == 0) {
        return;
    }
    uint32_t end = it->size;
    while (end > known && bytes[end - 1] == past->snapshot[end - 1]) {
        end--;
    }
    extend_reach(it, it->start + end);
    past->changed |= frames > 0;
    access_pause_copies();
    memcpy(past->snapshot, bytes, end);
    access_resume_copies();
}

static void compare_with_snapshots(void)
{
    for (uint32_t id = 1; id <= briefing.head.static_count; id++) {
        compare_with_snapshot(&outside.objects[id]);
    }
}

static void take_snapshots(void)
{
    for (uint32_t id = 1; id <= briefing.head.static_count; id++) {
        const wire_static *const it = &briefing.statics[id - 1];
        if (it->region == REGION_DATA) {
            histories[id].snapshot =
                memcpy(probe_reallocate(NULL, it->size, 1), (void *)(uintptr_t)it->start, it->size);
        }
    }
}

static trace_counts *counts_for(outside_object *it)
{
    return sampling ? access_sampled(&it->accesses.counted) : &it->accesses.counted;
}

static void after_start(outside_object *block)
{
    lasting_begin(
        (lasting_block){outside_id(block), (void *)block->start, block->size, .usage = WIRE_USAGE});
}

static void before_resize(outside_object *block, void *start, size_t size, size_t kept)
{
    sampler_flush();
    if (is_accessed(block) && kept < block->span) {
        block->accesses.counted.lines +=
            access_take_lines((void *)(block->start + kept), block->span - kept);
    }
    lasting_resize(outside_id(block), outside_id(block), start, size);
}

static void before_end(outside_object *block)
{
    sampler_flush();
    report_accesses(block);
    lasting_end(outside_id(block));
}

/* A block that is freed unseen is still read for its checksum, so its pages must stay. */
static void keep_heap_mapped(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_ARENA_MAX, 1);
}

static bool needs_sampling(void)
{
    return probe_counts_accesses() && sampler_is_on();
}

void outside_record(void)
{
    histories = probe_map((briefing.head.static_count + 1) * sizeof *histories);
    keep_heap_mapped();
    stack_watch_accesses();
    take_snapshots();
    sampling = needs_sampling();
    outside_start(&(outside_counter){counts_for, after_start, before_resize, before_end});
}

void outside_follow_sampler(void)
{
    if (sampling != needs_sampling()) {
        sampling = !sampling;
        outside_assign_counts();
    }
}

void outside_count(uintptr_t address, size_t size, access_kind kind, const void *site)
{
    outside_object *const it = outside_at(address);
    if (it == NULL) {
        stack_note_access(address, size, site);
    } else if (it->start != 0 && is_thread_followed()) {
        access_count(&it->accesses.counted, address, size, kind);
        if (sampling) {
            sampler_touch(address, size, access_writes(kind));
        }
    }
}

/* Of two objects in one grain, the later has it, as the earlier has its other grains. */
sampled_block outside_find(uintptr_t address)
{
    const outside_object *it = outside_at(address + TRACE_GRAIN - 1);
    it = it == outside.objects ? outside_at(address) : it;
    if (it == NULL || it->start == 0) {
        return (sampled_block){0};
    }
    if (it->span > it->size && it->part != REGION_HEAP && address >= it->start) {
        return (sampled_block){outside_id(it), address - outside_offset(it, address), address + 1};
    }
    return (sampled_block){outside_id(it), it->start, it->start + it->span};
}

uint32_t outside_end_frame(void)
{
    for (uint32_t i = 0; probe_counts_accesses() && i < outside.present_count; i++) {
        outside_object *const it = &outside.objects[outside.present[i]];
        if (!accesses_are_idle(&it->accesses)) {
            report_accesses(it);
        }
    }
    if (frames % FRAMES_BETWEEN_COMPARISONS == 0) {
        compare_with_snapshots();
    }
    frames++;
    const uint32_t lines = lines_of_frame;
    lines_of_frame = 0;
    return lines;
}

void outside_send_usage(void)
{
    compare_with_snapshots();
    for (uint32_t id = 1; id <= briefing.head.static_count; id++) {
        if (is_accessed(&outside.objects[id])) {
            note_usage(&outside.objects[id]);
        }
        probe_send_data(WIRE_USAGE, histories[id].changed ? USAGE_CHANGED : 0, id,
                        &histories[id].reach, sizeof histories[id].reach);
    }
    lasting_end_all();
}
