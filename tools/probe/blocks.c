#include "probe/blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe/access.h"
#include "probe/briefing.h"
#include "probe/c_heap.h"
#include "probe/channel.h"
#include "probe/crash.h"
#include "probe/lasting.h"
#include "probe/memory.h"
#include "probe/outside.h"
#include "probe/outside_recording.h"
#include "probe/stack.h"

enum { TALLIES_MAX = 1024, WIDEST_STORE = 16 };

/* One for each ZONE_ALIGNMENT bytes of the heap. */
typedef struct unit {
    uint32_t payload; /* of the block that was last allocated here */
    uint16_t tally;   /* of a payload's first unit: where its counts are, if it has any */
    bool infers_uses; /* of that unit too */
    uint32_t touched; /* of a block's first unit in a line: the latest frame to touch it, from 1 */
} unit;

static struct {
    bool timed;
    bool exiting;
    uint32_t settings;
    bool (*is_play)(void);
    uintptr_t filling; /* the block with an owner that the latest call allocated, if any */
    uint32_t calls;
    uint32_t frame;
    uint32_t frame_lines;
    uintptr_t base;
    size_t size;
    unit *units;
    struct {
        uint32_t block;
        wire_block_access access;
    } tallies[TALLIES_MAX];
    uint32_t tally_count;
} probe;

/* Kept out of count_access(), which runs for every access. */
static __attribute__((noinline)) void send_tallies(void)
{
    for (uint32_t i = 0; i < probe.tally_count; i++) {
        probe_send_data(WIRE_BLOCK_ACCESS, 0, probe.tallies[i].block, &probe.tallies[i].access,
                        sizeof(wire_block_access));
        lasting_note_accesses(probe.tallies[i].block, &probe.tallies[i].access.counts);
    }
    probe.tally_count = 0;
}

static unit *unit_at(uintptr_t address)
{
    return &probe.units[(address - probe.base) / ZONE_ALIGNMENT];
}

static bool is_in_heap(uintptr_t address)
{
    return address - probe.base < probe.size;
}

static sampled_block find_block(uintptr_t address)
{
    if (!is_in_heap(address)) {
        return outside_find(address);
    }
    return (sampled_block){.id = unit_at(address)->payload, .start = unit_at(address)->payload};
}

static uint32_t count_new_lines(uintptr_t payload, uintptr_t address, size_t size)
{
    uint32_t lines = 0;
    for (uintptr_t line = address / TRACE_LINE * TRACE_LINE;
         line < address + size && line < probe.base + probe.size; line += TRACE_LINE) {
        unit *const first = unit_at(line > payload ? line : payload);
        lines += first->touched != probe.frame + 1;
        first->touched = probe.frame + 1;
    }
    probe.frame_lines += lines;
    return lines;
}

/* As a call would, it ends the filling of a block. */
void probe_send_silent_use(uintptr_t block)
{
    if (probe.filling != 0) {
        send_tallies();
        probe.filling = 0;
    }
    probe_send(WIRE_BLOCK_USE, 0, block);
}

/* Any allocation sends the tallies, so a use is inferred again after each. */
static void open_tally(unit *first)
{
    if (probe.tally_count == TALLIES_MAX) {
        send_tallies();
    }
    if (first->infers_uses && first->payload != probe.filling) {
        probe_send_silent_use(first->payload);
    }
    first->tally = (uint16_t)probe.tally_count++;
    probe.tallies[first->tally].block = first->payload;
    probe.tallies[first->tally].access = (wire_block_access){0};
}

static void count_access(uintptr_t address, size_t size, access_kind kind, const void *site)
{
    if (!is_in_heap(address)) {
        outside_count(address, size, kind, site);
        return;
    }
    const uint32_t payload = unit_at(address)->payload;
    if (payload == 0) {
        return;
    }
    unit *const first = unit_at(payload);
    if (first->tally >= probe.tally_count || probe.tallies[first->tally].block != payload) {
        open_tally(first);
    }
    wire_block_access *const access = &probe.tallies[first->tally].access;
    const uint32_t words = (size + 3) / 4;
    access->counts.of[kind] += words;
    access->words_copied_in += kind == ACCESS_WRITE_32 && size > WIDEST_STORE ? words : 0;
    access->counts.lines += count_new_lines(payload, address, size);
    if (sampler_is_on()) {
        sampler_touch(address, size, access_writes(kind));
    }
}

static void watch_block(const void *block, size_t size)
{
    const uintptr_t payload = (uintptr_t)block;
    for (size_t offset = 0; offset < size; offset += ZONE_ALIGNMENT) {
        unit *const part = unit_at(payload + offset);
        *part = (unit){.payload = payload, .tally = part->tally};
    }
    access_assign(block, size, ACCESS_WATCHED);
}

void probe_watch_heap(uintptr_t base, size_t size)
{
    probe.base = base;
    probe.size = size;
    probe.units = probe_map((size / ZONE_ALIGNMENT + 1) * sizeof(unit));
    follow_this_thread();
    outside_leave_out(base, size);
}

void probe_send_accesses(void)
{
    sampler_flush();
    send_tallies();
}

/* Accesses must go out before a block ends or moves, and apart from a block's filling. Another use
 * of a cached object, which is most calls, changes nothing for them. */
static void flush_accesses(const zone_call *call)
{
    if (call->kind != ZONE_CALL_CHANGE_TAG || probe.filling != 0) {
        probe_send_accesses();
    } else if (call->request.owner == NULL) {
        send_tallies();
    }
    probe.filling = call->kind == ZONE_CALL_ALLOC && call->request.owner != NULL &&
                            call->high_tag != WIRE_STAYS_BLOCK
                        ? (uintptr_t)call->block
                        : 0;
}

bool probe_is_being_filled(const void *address)
{
    return probe.filling != 0 && is_in_heap((uintptr_t)address) &&
           unit_at((uintptr_t)address)->payload == probe.filling;
}

void probe_infer_uses(const void *block)
{
    if (is_in_heap((uintptr_t)block)) {
        unit_at((uintptr_t)block)->infers_uses = true;
    }
}

void probe_note_settings(uint32_t settings)
{
    probe.settings = settings;
}

static void send_call(const zone_call *call, uintptr_t site)
{
    const zone_request *const request = &call->request;
    if (probe.calls == 0) { /* no sooner, or a forked process without calls would send them too */
        probe_send(WIRE_SETTINGS, 0, probe.settings);
    }
    const wire_call sent = {probe.calls++,
                            call->kind,
                            (uintptr_t)call->previous,
                            site,
                            (uint32_t)call->high_tag,
                            request->size,
                            (uint32_t)request->tag,
                            (uintptr_t)request->owner,
                            request->alignment,
                            request->caps,
                            request->placement,
                            request->pool};
    probe_send_data(WIRE_CALL, 0, (uintptr_t)call->block, &sent, sizeof sent);
    if (probe.exiting) { /* a destructor is calling, and nothing else would flush */
        probe_flush();
    } else if (probe.timed) {
        probe_show_life();
    }
}

static void send_end(void)
{
    outside_send_usage();
    if (probe.calls == 0) { /* it may be a helper, forked before the heap was first used */
        probe_discard();
    }
    probe_end();
    probe.exiting = true;
}

void probe_judge_frames(bool (*is_play)(void))
{
    probe.is_play = is_play;
}

void probe_send_frame(void)
{
    const bool is_malloc_only = (probe.settings & WIRE_MALLOC_ONLY) != 0;
    if (!is_thread_followed() || (probe.size == 0 && !is_malloc_only)) {
        return; /* the trace's header waits for the heap */
    }
    const zone_call call = {.kind = ZONE_CALL_UPKEEP,
                            .request.tag = probe.is_play != NULL && !probe.is_play()};
    flush_accesses(&call);
    const uint32_t outside_lines = outside_end_frame();
    lasting_end_frame();
    send_call(&call, 0);
    sampler_next_frame(is_malloc_only ? outside_lines : probe.frame_lines);
    outside_follow_sampler();
    probe.frame_lines = 0;
    if (++probe.frame == briefing.head.frame_limit && !probe.exiting) {
        send_end();
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
}

/* A block with an owner is a cached object, and so is one that becomes purgeable. */
static void follow_lasting(const zone_call *call)
{
    const zone_request *const request = &call->request;
    const uint32_t id = (uintptr_t)call->block;
    if (call->kind == ZONE_CALL_FREE_TAGS) {
        lasting_end_tags(request->tag, call->high_tag);
    } else if (call->kind == ZONE_CALL_ALLOC && id != 0 && request->owner == NULL) {
        lasting_begin(
            (lasting_block){id, call->block, request->size, WIRE_BLOCK_USAGE, request->tag});
    } else if (call->kind == ZONE_CALL_REALLOC && id != 0) {
        lasting_resize((uintptr_t)call->previous, id, call->block, request->size);
    } else if (call->kind == ZONE_CALL_CHANGE_TAG && request->tag < ZONE_TAG_PURGE_LEVEL) {
        lasting_retag(id, request->tag);
    } else if (call->kind == ZONE_CALL_CHANGE_TAG || call->kind == ZONE_CALL_FREE) {
        lasting_end(id);
    }
}

void probe_send_call(const zone_call *call, uintptr_t site)
{
    const bool allocates = call->kind == ZONE_CALL_ALLOC || call->kind == ZONE_CALL_REALLOC;
    if (call->kind == ZONE_CALL_UPKEEP) {
        if (!briefing.head.names_frames) {
            follow_this_thread();
            probe_send_frame();
        }
        return;
    }
    flush_accesses(call);
    follow_lasting(call);
    send_call(call, site);
    if (call->kind == ZONE_CALL_FREE_TAGS && frees_level(call->request.tag, call->high_tag)) {
        sampler_note_load();
        outside_follow_sampler();
    }
    if (allocates && is_in_heap((uintptr_t)call->block)) {
        watch_block(call->block, call->request.size);
    }
}

static void finish(void)
{
    if ((probe.settings & WIRE_MALLOC_ONLY) != 0) {
        probe_send_frame();
    } else {
        probe_send_accesses();
        outside_end_frame();
    }
    send_end();
}

bool probe_start_recording(void)
{
    const char *const wanted = getenv(WIRE_PROGRAM_VARIABLE);
    if (wanted == NULL) {
        return false;
    }
    probe.timed = *wanted == '1';
    unsetenv(WIRE_PROGRAM_VARIABLE); /* programs that it starts are not recorded */
    probe_greet(true, EXIT_FAILURE);
    briefing_receive();
    crash_watch();
    access_watch(count_access);
    sampler_start(find_block);
    outside_record();
    c_heap_watch(&outside_heap);
    stack_watch(probe_send_frame);
    atexit(finish);
    return true;
}
