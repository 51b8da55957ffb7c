#include "probe/channel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/support/printable.h"

enum { BATCH_BYTES = 64 * 1024 };

static struct {
    unsigned char *bytes;
    size_t used;
    size_t capacity;
    wire_header *last_use; /* the last WIRE_USE, while repeats can be added to it; else NULL */
    bool open;
    bool holding;
    bool counts_accesses;
    int status_if_cut_off;
    uint32_t frames;
    uint32_t batches;
} channel;

/* Returns the result or minus errno. It goes around the C library, as a program for a board may
 * define its own write(), readlink() or times(). */
static long call_kernel(long number, uintptr_t first, uintptr_t second, uintptr_t third)
{
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
    return number;
}

static void write_all(const unsigned char *bytes, size_t size)
{
    while (channel.open && size > 0) {
        const long written = call_kernel(SYS_write, WIRE_DESCRIPTOR, (uintptr_t)bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (written != -EINTR) {
            _exit(channel.status_if_cut_off);
        }
    }
}

void probe_flush(void)
{
    if (channel.used > 0) {
        probe_interject(WIRE_BATCH, channel.batches++, NULL);
    }
    write_all(channel.bytes, channel.used);
    channel.used = 0;
    channel.last_use = NULL;
    channel.holding = false;
}

void probe_hold(void)
{
    channel.holding = true;
}

static __attribute__((noinline)) void make_room(void)
{
    if (!channel.holding) {
        probe_flush();
    }
    if (channel.capacity - channel.used < BATCH_BYTES) {
        const size_t larger = channel.capacity * 2 + BATCH_BYTES;
        channel.bytes =
            channel.bytes == NULL
                ? mmap(NULL, larger, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                : mremap(channel.bytes, channel.capacity, larger, MREMAP_MAYMOVE);
        channel.capacity = larger;
        if (channel.bytes == MAP_FAILED) {
            probe_abort("out of memory");
        }
    }
}

static unsigned char *append(wire_kind kind, int tag, uint32_t id, size_t padded_size)
{
    const wire_header header = {(uint8_t)kind, (uint8_t)tag, (uint16_t)padded_size, id};
    if (channel.capacity - channel.used < sizeof header + padded_size) {
        make_room();
    }
    unsigned char *message = channel.bytes + channel.used;
    memcpy(message, &header, sizeof header);
    channel.used += sizeof header + padded_size;
    channel.last_use = NULL;
    return message + sizeof header;
}

void probe_send(wire_kind kind, int tag, uint32_t id)
{
    append(kind, tag, id, 0);
}

void probe_send_use(int tag, uint32_t id)
{
    wire_header *use = channel.last_use;
    if (use == NULL || use->id != id || use->tag != tag ||
        channel.capacity - channel.used < sizeof *use) {
        channel.last_use = (wire_header *)append(WIRE_USE, tag, id, 0) - 1;
    } else if ((unsigned char *)(use + 1) == channel.bytes + channel.used) {
        use[1] = (wire_header){.kind = WIRE_USE_AGAIN, .id = 1};
        channel.used += sizeof *use;
    } else {
        use[1].id++;
    }
}

void probe_send_data(wire_kind kind, int tag, uint32_t id, const void *data, size_t size)
{
    memcpy(append(kind, tag, id, size), data, size);
}

/* Copies `text` into a zeroed payload, and returns the size to send. */
static size_t pack_text(char payload[WIRE_PAYLOAD_MAX], const char *text)
{
    snprintf(payload, WIRE_PAYLOAD_MAX, "%s", text);
    return strlen(payload) / 4 * 4 + 4;
}

void probe_send_text(wire_kind kind, int tag, uint32_t id, const char *text)
{
    char payload[WIRE_PAYLOAD_MAX] = "";
    probe_send_data(kind, tag, id, payload, pack_text(payload, text));
}

static void interject(wire_kind kind, int tag, uint32_t id, const char *text)
{
    struct {
        wire_header header;
        char payload[WIRE_PAYLOAD_MAX];
    } message = {.header = {.kind = (uint8_t)kind, .tag = (uint8_t)tag, .id = id}};
    if (text != NULL) {
        message.header.size = (uint16_t)pack_text(message.payload, text);
    }
    write_all((const unsigned char *)&message, sizeof message.header + message.header.size);
}

void probe_greet(bool counts_accesses, int status_if_cut_off)
{
    char executable[WIRE_PAYLOAD_MAX] = "";
    const bool found = call_kernel(SYS_readlink, (uintptr_t) "/proc/self/exe",
                                   (uintptr_t)executable, sizeof executable - 1) > 0;
    channel.open = true;
    channel.status_if_cut_off = status_if_cut_off;
    channel.counts_accesses = counts_accesses;
    interject(WIRE_HELLO, counts_accesses, WIRE_VERSION,
              found ? executable : program_invocation_name);
}

void probe_receive(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const long got =
            call_kernel(SYS_read, WIRE_BRIEFING_DESCRIPTOR, (uintptr_t)bytes + done, size - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got != -EINTR) {
            probe_abort("gets no answer from zonetrace on descriptor %d", WIRE_BRIEFING_DESCRIPTOR);
        }
    }
}

void probe_end(void)
{
    probe_send(WIRE_END, 0, 0);
    probe_flush();
}

bool probe_counts_accesses(void)
{
    return channel.counts_accesses;
}

void probe_end_frame(bool in_level)
{
    probe_send(WIRE_FRAME, in_level, 0);
    channel.frames++;
}

uint32_t probe_frames(void)
{
    return channel.frames;
}

void probe_interject(wire_kind kind, uint32_t id, const char *text)
{
    interject(kind, 0, id, text);
}

void probe_show_life(void)
{
    static long shown_at;
    const long tick = call_kernel(SYS_times, 0, 0, 0);
    if (tick != shown_at) {
        shown_at = tick;
        probe_interject(WIRE_PROGRESS, 0, NULL);
    }
}

void probe_abort(const char *format, ...)
{
    char text[WIRE_PAYLOAD_MAX];
    FORMAT_ARGUMENTS(text, sizeof text, format);
    if (!channel.open) {
        fprintf(stderr, "%s\n", text);
        _exit(EXIT_FAILURE);
    }
    probe_interject(WIRE_ERROR, 0, text);
    _exit(EXIT_SUCCESS); /* on any other status, a tour would skip the map and go on */
}
