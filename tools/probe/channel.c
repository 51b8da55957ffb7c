#include "probe/channel.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probe/memory.h"

enum { BATCH_BYTES = 64 * 1024 };

static struct {
    unsigned char *bytes;
    size_t used;
    size_t capacity;
    wire_header *last_use; /* NULL unless it is the last message, but for its WIRE_USE_AGAIN */
    bool open;
    bool holding;
} channel;

static void write_all(const unsigned char *bytes, size_t size)
{
    while (channel.open && size > 0) {
        const ssize_t written = write(WIRE_DESCRIPTOR, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            _exit(EXIT_SUCCESS); /* zonetrace has gone; a failure would start the next map */
        }
    }
}

void channel_open(void)
{
    channel.open = true;
}

void channel_flush(void)
{
    write_all(channel.bytes, channel.used);
    channel.used = 0;
    channel.last_use = NULL;
    channel.holding = false;
}

void channel_hold(void)
{
    channel.holding = true;
}

static __attribute__((noinline)) void make_room(void)
{
    if (!channel.holding) {
        channel_flush();
    }
    if (channel.capacity - channel.used < BATCH_BYTES) {
        channel.capacity = channel.capacity * 2 + BATCH_BYTES;
        channel.bytes = must_reallocate(channel.bytes, channel.capacity, 1);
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

void channel_send(wire_kind kind, int tag, uint32_t id)
{
    append(kind, tag, id, 0);
}

void channel_send_use(int tag, uint32_t id)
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

void channel_send_data(wire_kind kind, int tag, uint32_t id, const void *data, size_t size)
{
    memcpy(append(kind, tag, id, size), data, size);
}

/* Copies `text` into a zeroed payload, and returns the size to send. */
static size_t pack_text(char payload[WIRE_PAYLOAD_MAX], const char *text)
{
    snprintf(payload, WIRE_PAYLOAD_MAX, "%s", text);
    return strlen(payload) / 4 * 4 + 4;
}

void channel_send_text(wire_kind kind, int tag, uint32_t id, const char *text)
{
    char payload[WIRE_PAYLOAD_MAX] = "";
    channel_send_data(kind, tag, id, payload, pack_text(payload, text));
}

void channel_interject(wire_kind kind, uint32_t id, const char *text)
{
    struct {
        wire_header header;
        char payload[WIRE_PAYLOAD_MAX];
    } message = {.header = {.kind = (uint8_t)kind, .id = id}};
    if (text != NULL) {
        message.header.size = (uint16_t)pack_text(message.payload, text);
    }
    write_all((const unsigned char *)&message, sizeof message.header + message.header.size);
}

void channel_abort(const char *format, ...)
{
    char text[WIRE_PAYLOAD_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!channel.open) {
        fprintf(stderr, "%s\n", text);
        _exit(EXIT_FAILURE);
    }
    channel_interject(WIRE_ERROR, 0, text);
    _exit(EXIT_SUCCESS); /* as above; zonetrace sees that WIRE_END is missing */
}
