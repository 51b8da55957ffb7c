#include "zonetrace/collect/program_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/memory.h"
#include "common/support/paths.h"
#include "common/support/process.h"
#include "probe/message.h"
#include "trace/import/converter.h"
#include "zonetrace/launch/sites.h"

/* The hook answers before main() starts. */
enum { HELLO_TIMEOUT_MS = 10000 };

/* An owned block between its allocation and the next call, while the program fills it. */
typedef struct filling {
    uint32_t block;
    uint32_t size;
    uint32_t words_copied_in;
    trace_counts writes;
    trace_counts reads;
} filling;

typedef struct recording {
    const char *name;
    process child;
    FILE *pipe;
    sites *sites;
    converter *events;
    bool count_accesses;
    filling fill;
    unsigned levels;
    uint64_t calls;
    uint64_t frames;
} recording;

static bool launch(recording *run, const char *const *argv, failure *why)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(why, "cannot make a pipe: %s", strerror(errno));
    }
    run->pipe = must_have(fdopen(ends[0], "r"));
    const process_redirect redirects[] = {{STDERR_FILENO, STDOUT_FILENO},
                                          {ends[1], NATIVE_DESCRIPTOR}};
    const char *const environment[] = {NATIVE_VARIABLE "=1", NULL};
    const process_options options = {.argv = argv,
                                     .environment = environment,
                                     .redirects = redirects,
                                     .redirect_count = COUNT_OF(redirects)};
    const bool started = process_start(&run->child, &options, why);
    run->child.name = run->name;
    close(ends[1]);
    return started;
}

static bool read_message(const recording *run, native_message *message)
{
    return fread(message, sizeof *message, 1, run->pipe) == 1;
}

static bool await_hello(const recording *run, failure *why)
{
    struct pollfd waiting = {.fd = fileno(run->pipe), .events = POLLIN};
    native_message hello;
    if (poll(&waiting, 1, HELLO_TIMEOUT_MS) == 0 || !read_message(run, &hello)) {
        return fail(why, "%s lacks the hook: build it with `pkg-config zonekit-recordable`",
                    run->name);
    }
    return (hello.kind == NATIVE_HELLO && hello.block == NATIVE_VERSION) ||
           fail(why, "%s has the hook of another zonekit release: rebuild it", run->name);
}

static bool add_accesses(const recording *run, uint32_t block, const trace_counts *counts,
                         failure *why)
{
    return !run->count_accesses || !converter_has_block(run->events, block) ||
           converter_add_accesses(run->events, block, counts, why);
}

/* What arrives by bulk copy, or unseen as from fread(), is a load. Anything else is computed. */
static bool note_origin(const recording *run, const filling *fill, failure *why)
{
    const uint32_t *const writes = fill->writes.of;
    if (writes[ACCESS_WRITE_8] != 0 || writes[ACCESS_WRITE_16] != 0 ||
        writes[ACCESS_WRITE_32] != fill->words_copied_in) {
        converter_note_build(run->events, fill->block, &fill->writes);
        return true;
    }
    const uint64_t copied = (uint64_t)fill->words_copied_in * 4;
    return converter_note_load(run->events, fill->block,
                               copied != 0 && copied < fill->size ? copied : fill->size, why);
}

static bool end_fill(recording *run, failure *why)
{
    const filling fill = run->fill;
    run->fill = (filling){0};
    return fill.block == 0 ||
           (note_origin(run, &fill, why) && add_accesses(run, fill.block, &fill.reads, why));
}

static bool take_accesses(recording *run, uint32_t block, const native_access *access, failure *why)
{
    filling *const fill = &run->fill;
    if (block != fill->block) {
        return add_accesses(run, block, &access->counts, why);
    }
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        (kind < ACCESS_WRITE_8 ? &fill->reads : &fill->writes)->of[kind] += access->counts.of[kind];
    }
    fill->words_copied_in += access->words_copied_in;
    return true;
}

static bool starts_level(const native_call *call)
{
    return call->kind == ZONE_CALL_FREE_TAGS && (int32_t)call->tag <= ZONE_TAG_LEVEL &&
           (int32_t)call->high_tag >= ZONE_TAG_LEVEL;
}

static uint8_t to_byte(uint32_t value)
{
    return (int32_t)value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : (uint8_t)value;
}

static bool take_call(recording *run, uint32_t block, const native_call *given, failure *why)
{
    if (!end_fill(run, why)) {
        return false;
    }
    if (starts_level(given)) {
        char name[32];
        snprintf(name, sizeof name, "level %u", ++run->levels);
        if (!converter_level(run->events, name, why)) {
            return false;
        }
    }
    if (given->kind == ZONE_CALL_ALLOC && given->owner != 0) {
        run->fill = (filling){.block = block, .size = given->size};
    }
    run->calls++;
    run->frames += given->kind == ZONE_CALL_UPKEEP;
    const heap_call call = {.kind = (zone_call_kind)given->kind,
                            .block = block,
                            .previous = given->previous,
                            .owner = given->owner,
                            .size = given->size,
                            .alignment = given->alignment,
                            .caps = given->caps,
                            .tag = to_byte(given->tag),
                            .high_tag = to_byte(given->high_tag),
                            .placement = to_byte(given->placement),
                            .pool = to_byte(given->pool),
                            .site = given->site != 0 ? sites_name(run->sites, given->site) : NULL};
    return converter_call(run->events, &call, why);
}

static bool take(recording *run, const native_message *message, failure *why)
{
    switch (message->kind) {
    case NATIVE_CALL:
        return take_call(run, message->block, &message->call, why);
    case NATIVE_ACCESS:
        return take_accesses(run, message->block, &message->access, why);
    case NATIVE_END:
        return true;
    case NATIVE_SECOND_HEAP:
        return fail(why, "%s calls zone_init() twice, and a trace holds one heap", run->name);
    case NATIVE_NO_ROOM:
        return fail(why, "%s outgrew the %d MiB that a recording shares among its pools", run->name,
                    NATIVE_HEAP_BYTES >> 20);
    default:
        return fail(why, "%s sent a damaged message", run->name);
    }
}

/* Reads to the end of the pipe, as the program's own exit handlers may still use the heap. */
static bool take_all(recording *run, failure *why)
{
    bool ended = false;
    for (native_message message; read_message(run, &message);) {
        if (!take(run, &message, why)) {
            return false;
        }
        ended = ended || message.kind == NATIVE_END;
    }
    if (!process_wait(&run->child, NULL, why)) {
        return false;
    }
    if (!ended) {
        return fail(why, "%s ended without exit(), so its last calls are lost", run->name);
    }
    if (run->calls == 0) {
        return fail(why, "%s made no call of the library", run->name);
    }
    return end_fill(run, why) && converter_finish(run->events, why);
}

static trace_header header_for(const char *name, const char *const *argv, bool count_accesses)
{
    trace_header header = {.pointer_size = sizeof(uint32_t), .has_accesses = count_accesses};
    snprintf(header.program, sizeof header.program, "%s", name);
    snprintf(header.description, sizeof header.description, "%s", name);
    while (*++argv != NULL) {
        const size_t used = strlen(header.description);
        snprintf(header.description + used, sizeof header.description - used, " %s", *argv);
    }
    return header;
}

bool record_program(const char *const *argv, bool count_accesses, FILE *file, uint64_t *frames,
                    failure *why)
{
    recording run = {.name = path_base_name(argv[0]), .count_accesses = count_accesses};
    const trace_header header = header_for(run.name, argv, count_accesses);
    trace_writer *const writer = trace_writer_open(file, &header, why);
    if (writer == NULL) {
        return false;
    }
    run.events = converter_open(writer);
    run.sites = sites_open(argv[0]);
    const bool recorded = launch(&run, argv, why) && await_hello(&run, why) &&
                          take_all(&run, why) && trace_writer_finish(writer, why);
    *frames = run.frames;
    process_kill(&run.child);
    if (run.pipe != NULL) {
        fclose(run.pipe);
    }
    sites_close(run.sites);
    converter_free(run.events);
    trace_writer_free(writer);
    return recorded;
}
