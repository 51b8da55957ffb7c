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
#include "probe/outside_recording.h"
#include "probe/stack.h"

/* The frame of a program that only calls malloc(): about half of what DOOM makes in one. A count of
 * accesses is a clock that does not depend on the host. */
enum { ACCESSES_PER_STEP = 1 << 17 };

static struct {
    bool timed;
    bool exiting;
    uint32_t settings;
    bool (*is_play)(void);
    uint32_t calls;
    uint32_t frames;
} probe;

void probe_note_settings(uint32_t settings)
{
    probe.settings = settings;
    if ((settings & WIRE_MALLOC_ONLY) != 0 && !briefing.head.names_frames) {
        access_tell_every(ACCESSES_PER_STEP, probe_send_frame);
    }
}

static void send_call(const zone_call *call, uintptr_t site)
{
    const zone_request *const request = &call->request;
    if (probe.calls == 0) { /* no sooner, or a forked process without calls would send them too */
        probe_send(WIRE_SETTINGS, 0, probe.settings);
    }
    probe.calls++;
    const wire_call sent = {call->kind,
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
        probe_interject(WIRE_END, 0, NULL);
    } else {
        probe_end();
    }
    probe.exiting = true;
}

void probe_judge_frames(bool (*is_play)(void))
{
    probe.is_play = is_play;
}

void probe_send_frame(void)
{
    const bool is_malloc_only = (probe.settings & WIRE_MALLOC_ONLY) != 0;
    if (!is_thread_followed() || (!tallies_have_heap() && !is_malloc_only)) {
        return; /* the trace's header waits for the heap */
    }
    const zone_call call = {.kind = ZONE_CALL_UPKEEP,
                            .request.tag = probe.is_play != NULL && !probe.is_play()};
    tallies_before_call(&call);
    const uint32_t outside_lines = outside_end_frame();
    lasting_end_frame();
    send_call(&call, 0);
    const uint32_t zone_lines = tallies_end_frame();
    sampler_next_frame(zone_lines + (is_malloc_only ? outside_lines : 0));
    outside_follow_sampler();
    if (++probe.frames == briefing.head.frame_limit && !probe.exiting) {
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
    tallies_before_call(call);
    follow_lasting(call);
    send_call(call, site);
    if (call->kind == ZONE_CALL_FREE_TAGS && frees_level(call->request.tag, call->high_tag)) {
        sampler_note_load();
        outside_follow_sampler();
    }
    if (allocates) {
        tallies_watch_block(call->block, call->request.size);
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
    tallies_start();
    outside_record();
    c_heap_watch(&outside_heap);
    stack_watch(probe_send_frame);
    atexit(finish);
    return true;
}
