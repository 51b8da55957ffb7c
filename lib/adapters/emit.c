/* The emitter: a stream of small numbers, cut into checked lines.
 * SPDX-License-Identifier: MIT */
#include "zonekit/emit.h"

#include "zonekit/capture.h"
#include "zonekit/doom.h"

/* Without the heap's reports a capture would be empty, so linking fails instead. */
#ifdef ZONE_TRACE

/* What a line may hold before its check, terminator, line break and NUL. */
enum { LINE_ROOM = ZONE_EMIT_BUFFER_SIZE - CAPTURE_CHECK_DIGITS - 3 };

static void send_line(zone_emitter *emitter)
{
    if (emitter->length != 0 && emitter->write != NULL) {
        char *end = emitter->line + emitter->length + CAPTURE_CHECK_DIGITS;
        capture_append_check(emitter->line, emitter->length);
        *end++ = CAPTURE_TERMINATOR;
        *end++ = '\n';
        *end = '\0';
        emitter->write(emitter->context, emitter->line, (size_t)(end - emitter->line));
    }
    emitter->length = 0;
}

static void append_number(zone_emitter *emitter, uintptr_t number)
{
    do {
        const unsigned digit = (unsigned)(number & (CAPTURE_MORE - 1));
        number >>= CAPTURE_DIGIT_BITS;
        emitter->line[emitter->length++] =
            (char)(CAPTURE_FIRST_DIGIT + (number != 0 ? digit | CAPTURE_MORE : digit));
    } while (number != 0);
}

static void put_number(zone_emitter *emitter, uintptr_t number)
{
    enum { DIGITS_MAX = (sizeof number * 8 + CAPTURE_DIGIT_BITS - 1) / CAPTURE_DIGIT_BITS };
    if (emitter->length > LINE_ROOM - DIGITS_MAX) {
        send_line(emitter);
    }
    if (emitter->length == 0) {
        for (const char *marker = CAPTURE_MARKER; *marker != '\0'; marker++) {
            emitter->line[emitter->length++] = *marker;
        }
        append_number(emitter, emitter->line_number++);
    }
    append_number(emitter, number);
}

/* As the distance from the block before, with its sign in the lowest bit. */
static void put_block(zone_emitter *emitter, const void *block)
{
    const uintptr_t distance = (uintptr_t)block - emitter->last_block;
    emitter->last_block = (uintptr_t)block;
    put_number(emitter, distance > UINTPTR_MAX >> 1 ? ~(distance << 1) : distance << 1);
}

static void put_text(zone_emitter *emitter, const char *text, size_t length)
{
    for (size_t i = 0; text != NULL && i < length && i < CAPTURE_TEXT_MAX && text[i] != '\0'; i++) {
        put_number(emitter, (uint8_t)text[i]);
    }
    put_number(emitter, 0);
}

static void begin(zone_emitter *emitter, unsigned record)
{
    emitter->last_record = (uint8_t)record;
    put_number(emitter, record);
}

static void put_tag(zone_emitter *emitter, int tag)
{
    put_number(emitter, tag < 0 ? 0U : (unsigned)tag > UINT8_MAX ? UINT8_MAX : (unsigned)tag);
}

/* A failure may be the last thing that the program does. */
static void send_if_failed(zone_emitter *emitter, const zone_call *call)
{
    if (call->block == NULL) {
        send_line(emitter);
    }
}

static void put_allocation(zone_emitter *emitter, const zone_call *call)
{
    const zone_request *const request = &call->request;
    const bool names_pool =
        request->placement == ZONE_PLACE_PREFER || request->placement == ZONE_PLACE_REQUIRE;
    begin(emitter, CAPTURE_ALLOC);
    put_block(emitter, call->block);
    put_number(emitter, request->size);
    put_tag(emitter, request->tag);
    put_number(emitter, (uintptr_t)request->owner);
    put_number(emitter, request->alignment);
    put_number(emitter, request->caps);
    put_number(emitter, request->placement);
    put_number(emitter, names_pool ? request->pool : 0);
    send_if_failed(emitter, call);
}

static void put_reallocation(zone_emitter *emitter, const zone_call *call)
{
    begin(emitter, CAPTURE_REALLOC);
    put_block(emitter, call->previous);
    put_block(emitter, call->block);
    put_number(emitter, call->request.size);
    send_if_failed(emitter, call);
}

static void put_free(zone_emitter *emitter, const zone_call *call)
{
    begin(emitter, CAPTURE_FREE);
    put_block(emitter, call->block);
}

static void put_free_tags(zone_emitter *emitter, const zone_call *call)
{
    begin(emitter, CAPTURE_FREE_TAGS);
    put_tag(emitter, call->request.tag);
    put_tag(emitter, call->high_tag);
}

/* The commonest call of all repeats the one before, which changes nothing. */
static void put_tag_change(zone_emitter *emitter, const zone_call *call)
{
    if (call->request.tag != emitter->last_record ||
        (uintptr_t)call->block != emitter->last_block) {
        begin(emitter, (unsigned)call->request.tag);
        put_block(emitter, call->block);
    }
}

static void put_owner_change(zone_emitter *emitter, const zone_call *call)
{
    begin(emitter, CAPTURE_CHANGE_OWNER);
    put_block(emitter, call->block);
    put_number(emitter, (uintptr_t)call->request.owner);
}

static void put_upkeep(zone_emitter *emitter, const zone_call *call)
{
    (void)call;
    zone_emit_frame(emitter);
}

void zone_emit_init(zone_emitter *emitter, zone_emit_writer *write, void *context)
{
    emitter->write = write;
    emitter->context = context;
    emitter->last_block = 0;
    emitter->line_number = 0;
    emitter->length = 0;
    begin(emitter, CAPTURE_START);
    put_number(emitter, sizeof(void *));
    send_line(emitter);
}

/* What a replay must know to run the heap as the device does. */
static void put_settings(zone_emitter *emitter, const zone_config *config)
{
    unsigned settings = config->never_move ? CAPTURE_NEVER_MOVE : 0U;
    if (config->policy != NULL) {
        settings |= config->policy == &zone_doom_policy ? CAPTURE_DOOM_POLICY : CAPTURE_OWN_POLICY;
    }
    if (settings != 0) {
        begin(emitter, CAPTURE_SETTINGS);
        put_number(emitter, settings);
    }
}

void zone_emit_attach(zone_emitter *emitter, zone_config *config)
{
    /* An on_error without a context of its own may count on getting the emitter. */
    const bool has_context = config->context != NULL && config->context != config->observer;
    if (!has_context && config->lock == NULL && config->unlock == NULL) {
        config->context = emitter;
    }
    config->observer = emitter;
    config->on_call = zone_emit_call;
    config->on_evict = zone_emit_evict;
    put_settings(emitter, config);
}

void zone_emit_call(void *emitter, const zone_call *call)
{
    /* By zone_call_kind. A switch would need a helper from libgcc on Thumb-1. */
    static void (*const putters[])(zone_emitter *, const zone_call *) = {
        put_allocation, put_reallocation, put_free,  put_free_tags,
        put_tag_change, put_owner_change, put_upkeep};
    putters[call->kind](emitter, call);
}

void zone_emit_evict(void *emitter, const zone_block_info *from, const zone_block_info *to)
{
    begin(emitter, CAPTURE_EVICT);
    put_block(emitter, from->payload);
    put_number(emitter, to != NULL ? (uintptr_t)to->payload : 0);
}

void zone_emit_frame(zone_emitter *emitter)
{
    begin(emitter, CAPTURE_FRAME);
    send_line(emitter);
}

void zone_emit_level(zone_emitter *emitter, const char *name)
{
    begin(emitter, CAPTURE_LEVEL);
    put_text(emitter, name, CAPTURE_TEXT_MAX);
}

void zone_emit_name(zone_emitter *emitter, const void *block, const char *name, size_t length)
{
    begin(emitter, CAPTURE_NAME);
    put_block(emitter, block);
    put_text(emitter, name, length);
}

void zone_emit_load(zone_emitter *emitter, const void *block, size_t bytes)
{
    begin(emitter, CAPTURE_LOAD);
    put_block(emitter, block);
    put_number(emitter, bytes);
}

void zone_emit_finish(zone_emitter *emitter)
{
    begin(emitter, CAPTURE_END);
    send_line(emitter);
    emitter->write = NULL;
}

#endif
