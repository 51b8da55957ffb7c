#include "probe/tallies.h"

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/lasting.h"
#include "probe/memory.h"
#include "probe/outside.h"
#include "probe/outside_recording.h"

enum { TALLIES_MAX = 1024, WIDEST_STORE = 16 };

/* One for each ZONE_ALIGNMENT bytes of the heap. */
typedef struct unit {
    uint32_t payload; /* of the block that was last allocated here */
    uint16_t tally;   /* of a payload's first unit: where its counts are, if it has any */
    bool infers_uses; /* of that unit too */
    uint32_t touched; /* of a block's first unit in a line: the latest frame to touch it, from 1 */
} unit;

static struct {
    uintptr_t base;
    size_t size;
    unit *units;
    uintptr_t filling; /* the block with an owner that the latest call allocated, if any */
    uint32_t frame;
    uint32_t frame_lines;
    struct {
        uint32_t block;
        wire_block_access access;
    } tallies[TALLIES_MAX];
    uint32_t tally_count;
} heap;

/* Kept out of count_access(), which runs for every access. */
static __attribute__((noinline)) void send_tallies(void)
{
    for (uint32_t i = 0; i < heap.tally_count; i++) {
        probe_send_data(WIRE_BLOCK_ACCESS, 0, heap.tallies[i].block, &heap.tallies[i].access,
                        sizeof(wire_block_access));
        lasting_note_accesses(heap.tallies[i].block, &heap.tallies[i].access.counts);
    }
    heap.tally_count = 0;
}

static unit *unit_at(uintptr_t address)
{
    return &heap.units[(address - heap.base) / ZONE_ALIGNMENT];
}

static bool is_in_heap(uintptr_t address)
{
    return address - heap.base < heap.size;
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
         line < address + size && line < heap.base + heap.size; line += TRACE_LINE) {
        unit *const first = unit_at(line > payload ? line : payload);
        lines += first->touched != heap.frame + 1;
        first->touched = heap.frame + 1;
    }
    heap.frame_lines += lines;
    return lines;
}

/* As a call would, it ends the filling of a block. */
void probe_send_silent_use(uintptr_t block)
{
    if (heap.filling != 0) {
        send_tallies();
        heap.filling = 0;
    }
    probe_send(WIRE_BLOCK_USE, 0, block);
}

/* Any allocation sends the tallies, so a use is inferred again after each. */
static void open_tally(unit *first)
{
    if (heap.tally_count == TALLIES_MAX) {
        send_tallies();
    }
    if (first->infers_uses && first->payload != heap.filling) {
        probe_send_silent_use(first->payload);
    }
    first->tally = (uint16_t)heap.tally_count++;
    heap.tallies[first->tally].block = first->payload;
    heap.tallies[first->tally].access = (wire_block_access){0};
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
    if (first->tally >= heap.tally_count || heap.tallies[first->tally].block != payload) {
        open_tally(first);
    }
    wire_block_access *const access = &heap.tallies[first->tally].access;
    const uint32_t words = (size + 3) / 4;
    access->counts.of[kind] += words;
    access->words_copied_in += kind == ACCESS_WRITE_32 && size > WIDEST_STORE ? words : 0;
    access->counts.lines += count_new_lines(payload, address, size);
    if (sampler_is_on()) {
        sampler_touch(address, size, access_writes(kind));
    }
}

void tallies_watch_block(const void *block, size_t size)
{
    const uintptr_t payload = (uintptr_t)block;
    if (!is_in_heap(payload)) {
        return;
    }
    for (size_t offset = 0; offset < size; offset += ZONE_ALIGNMENT) {
        unit *const part = unit_at(payload + offset);
        *part = (unit){.payload = payload, .tally = part->tally};
    }
    access_assign(block, size, ACCESS_WATCHED);
}

void probe_watch_heap(uintptr_t base, size_t size)
{
    heap.base = base;
    heap.size = size;
    heap.units = probe_map((size / ZONE_ALIGNMENT + 1) * sizeof(unit));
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
void tallies_before_call(const zone_call *call)
{
    if (call->kind != ZONE_CALL_CHANGE_TAG || heap.filling != 0) {
        probe_send_accesses();
    } else if (call->request.owner == NULL) {
        send_tallies();
    }
    heap.filling = call->kind == ZONE_CALL_ALLOC && call->request.owner != NULL &&
                           call->high_tag != WIRE_STAYS_BLOCK
                       ? (uintptr_t)call->block
                       : 0;
}

bool probe_is_being_filled(const void *address)
{
    return heap.filling != 0 && is_in_heap((uintptr_t)address) &&
           unit_at((uintptr_t)address)->payload == heap.filling;
}

void probe_infer_uses(const void *block)
{
    if (is_in_heap((uintptr_t)block)) {
        unit_at((uintptr_t)block)->infers_uses = true;
    }
}

void tallies_start(void)
{
    access_watch(count_access);
    sampler_start(find_block);
}

bool tallies_have_heap(void)
{
    return heap.size != 0;
}

uint32_t tallies_end_frame(void)
{
    const uint32_t lines = heap.frame_lines;
    heap.frame_lines = 0;
    heap.frame++;
    return lines;
}
