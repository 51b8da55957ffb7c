#include <stdlib.h>
#include <string.h>

#include "trace/encoding.h"
#include "trace/section.h"
#include "trace/trace.h"
#include "trace/validate.h"

enum {
    CHUNK_SIZE = 1 << 20, /* of all streams together, before compression */
    HELD_USES_MAX = 1 << 16,
    FOLDED_CYCLE_MAX = 8,
    NUMBER_SIZE_MAX = 5
};

struct trace_writer {
    section_file sections;
    trace_validator validator;
    GHashTable *name_ids; /* by text */
    byte_buffer streams[STREAM_COUNT];
    ARRAY_OF(id_history) history; /* by id */
    uint32_t last_access_id;
    uint32_t last_touch_id;
    uint32_t last_touch_first;
    /* Accesses or touches that are in their streams, but not yet announced among the events. */
    unsigned held_operation;
    uint32_t held_count;
    size_t held_use_count;
    uint32_t held_uses[HELD_USES_MAX]; /* each an id times 16, plus a tag; not yet folded */
};

static void put_number(byte_buffer *stream, uint32_t number)
{
    ARRAY_RESERVE(stream, stream->count + NUMBER_SIZE_MAX);
    uint8_t *at = stream->items + stream->count;
    for (; number >= 0x80; number >>= 7) {
        *at++ = (uint8_t)(number | 0x80);
    }
    *at++ = (uint8_t)number;
    stream->count = (size_t)(at - stream->items);
}

static void put_text(byte_buffer *stream, const char *text)
{
    const size_t length = strnlen(text, TRACE_TEXT_MAX);
    put_number(stream, (uint32_t)length);
    for (size_t i = 0; i < length; i++) {
        ARRAY_PUSH(stream, (uint8_t)text[i]);
    }
}

static void put_operation(trace_writer *writer, unsigned operation, unsigned tag, uint32_t operand)
{
    byte_buffer *events = &writer->streams[STREAM_EVENTS];
    ARRAY_PUSH(events, (uint8_t)(operation << OP_SHIFT | tag));
    put_number(events, operand);
}

static void put_use(trace_writer *writer, unsigned operation, uint32_t use)
{
    put_operation(writer, operation, use & TAG_MASK, use >> OP_SHIFT);
}

static void put_cycle(trace_writer *writer, const uint32_t *uses, size_t length, size_t repeats)
{
    put_number(&writer->streams[STREAM_REPEATS], (uint32_t)repeats);
    if (length > 1) {
        put_operation(writer, OP_CYCLE, 0, (uint32_t)length);
    }
    for (size_t i = 0; i < length; i++) {
        put_use(writer, length > 1 ? OP_USE : OP_USE_REPEATED, uses[i]);
    }
}

/* Writes the first `count` held uses, taking at each point the cycle that saves the most. */
static void fold_uses(trace_writer *writer, size_t count)
{
    const uint32_t *uses = writer->held_uses;
    for (size_t at = 0; at < count;) {
        size_t best_length = 1;
        size_t best_repeats = 0;
        for (size_t length = 1; length <= FOLDED_CYCLE_MAX; length++) {
            size_t matched = 0;
            while (at + length + matched < count &&
                   uses[at + matched] == uses[at + length + matched]) {
                matched++;
            }
            if (matched >= length && matched - matched % length > best_repeats * best_length) {
                best_length = length;
                best_repeats = matched / length;
            }
            if (best_repeats * best_length >= FOLDED_CYCLE_MAX) {
                break; /* good enough, and it keeps long runs from being scanned again */
            }
        }
        if (best_repeats > 0) {
            put_cycle(writer, uses + at, best_length, best_repeats);
        } else {
            put_use(writer, OP_USE, uses[at]);
        }
        at += best_length * (best_repeats + 1);
    }
}

static void release_held(trace_writer *writer)
{
    if (writer->held_count > 0) {
        put_operation(writer, writer->held_operation, 0, writer->held_count);
        writer->held_count = 0;
    }
    fold_uses(writer, writer->held_use_count);
    writer->held_use_count = 0;
}

static void hold_use(trace_writer *writer, const trace_event *event)
{
    if (writer->held_count > 0) {
        release_held(writer);
    }
    if (writer->held_use_count == HELD_USES_MAX) {
        /* The last ones stay, as a repeat may yet refer to them. */
        const size_t folded = HELD_USES_MAX - TRACE_CYCLE_MAX;
        fold_uses(writer, folded);
        memmove(writer->held_uses, writer->held_uses + folded, sizeof(uint32_t[TRACE_CYCLE_MAX]));
        writer->held_use_count = TRACE_CYCLE_MAX;
    }
    writer->held_uses[writer->held_use_count++] = event->id << OP_SHIFT | event->tag;
}

static void put_repeat(trace_writer *writer, const trace_event *event)
{
    const size_t before = writer->held_use_count - event->id;
    fold_uses(writer, before);
    put_cycle(writer, writer->held_uses + before, event->id, event->value);
    writer->held_use_count = 0;
}

/* Counts one more of OP_ACCESSES or OP_TOUCHES, and returns the history of its id. */
static id_history *hold(trace_writer *writer, unsigned operation, uint32_t id)
{
    if (writer->held_use_count > 0 || writer->held_operation != operation) {
        release_held(writer);
    }
    writer->held_operation = operation;
    writer->held_count++;
    ARRAY_EXTEND(&writer->history, (size_t)id + 1);
    return &writer->history.items[id];
}

static void put_access(trace_writer *writer, const trace_event *event)
{
    trace_counts *last = &hold(writer, OP_ACCESSES, event->id)->counts;
    trace_counts counts = *event->counts;
    unsigned present = 0;
    for (unsigned index = 0; index < ACCESS_NUMBERS; index++) {
        const uint32_t count = *access_number(&counts, index);
        if (count != 0) {
            present |= 1U << index;
            put_number(&writer->streams[STREAM_ACCESS_COUNTS],
                       zigzag(count - *access_number(last, index)));
            *access_number(last, index) = count;
        }
    }
    byte_buffer *ids = &writer->streams[STREAM_ACCESS_IDS];
    put_number(ids, zigzag(event->id - writer->last_access_id));
    ARRAY_PUSH(ids, (uint8_t)present);
    writer->last_access_id = event->id;
}

static void put_touch(trace_writer *writer, const trace_event *event)
{
    id_history *history = hold(writer, OP_TOUCHES, event->id);
    byte_buffer *shapes = &writer->streams[STREAM_TOUCH_SHAPES];
    byte_buffer *places = &writer->streams[STREAM_TOUCH_PLACES];
    const trace_touch touch = event->touch;
    const bool is_new = event->id != writer->last_touch_id;
    const bool is_short = touch.length <= UINT8_MAX >> TOUCH_LENGTH_SHIFT;
    ARRAY_PUSH(shapes, (uint8_t)((event->tag ? TOUCH_WRITES : 0) | (is_new ? TOUCH_NEW_ID : 0) |
                                 (touch.times > 1 ? TOUCH_REPEATS : 0) |
                                 (is_short ? touch.length << TOUCH_LENGTH_SHIFT : 0)));
    if (is_new) {
        put_number(shapes, zigzag(event->id - writer->last_touch_id));
        writer->last_touch_id = event->id;
        writer->last_touch_first = history->touched;
        history->touched = touch.first;
    }
    if (!is_short) {
        ARRAY_PUSH(shapes, touch.length);
    }
    put_number(places, zigzag(touch.first - writer->last_touch_first));
    writer->last_touch_first = touch.first;
    if (touch.times > 1) {
        ARRAY_PUSH(shapes, touch.times);
        put_number(places, touch.stride);
    }
}

static void put_object(byte_buffer *events, const trace_object *object, bool cached)
{
    put_number(events, object->size);
    put_number(events, object->site);
    put_number(events, object->name);
    put_number(events, (object->owned || cached ? OBJECT_OWNED : 0U) |
                           (object->rebuilt && cached ? OBJECT_REBUILT : 0U) |
                           (object->mapped && cached ? OBJECT_MAPPED : 0U) |
                           (object->late_owner && cached ? OBJECT_LATE_OWNER : 0U) |
                           (object->scratch_bytes != 0 && cached ? OBJECT_HAS_SCRATCH : 0U));
    ARRAY_PUSH(events, object->placement);
    ARRAY_PUSH(events, object->pool);
    put_number(events, object->alignment);
    put_number(events, object->caps);
    if (!cached) {
        return;
    }
    put_number(events, object->load_bytes);
    ARRAY_PUSH(events, object->fill_tag);
    ARRAY_PUSH(events, object->rest_tag);
    if (object->scratch_bytes != 0) {
        put_number(events, object->scratch_bytes);
    }
    put_number(events, object->step_count);
    for (uint32_t i = 0; i < object->step_count; i++) {
        put_number(events, object->steps[i].id);
        ARRAY_PUSH(events, object->steps[i].tag);
        for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
            put_number(events, object->steps[i].counts.of[kind]);
        }
    }
}

static void put_other(trace_writer *writer, const trace_event *event)
{
    byte_buffer *events = &writer->streams[STREAM_EVENTS];
    release_held(writer);
    unsigned operation = OP_NAME;
    while (operation < OP_SAMPLE && kind_of_operation[operation] != event->kind) {
        operation++;
    }
    const bool has_tag = operation == OP_ALLOC || operation == OP_RETAG ||
                         operation == OP_FREE_TAGS || operation == OP_SAMPLE;
    const bool has_id = operation != OP_FREE_TAGS && operation != OP_FRAME;
    put_operation(writer, operation, has_tag ? event->tag : 0, has_id ? event->id : event->value);
    if (operation == OP_NAME) {
        put_text(events, event->text);
    } else if (operation == OP_ALLOC || operation == OP_DEFINE) {
        put_object(events, event->object, operation == OP_DEFINE);
    } else if (operation == OP_RESIZE || operation == OP_LOAD) {
        put_number(events, event->value);
    }
}

static void put_second_kind(trace_writer *writer, const trace_event *event)
{
    byte_buffer *events = &writer->streams[STREAM_EVENTS];
    release_held(writer);
    if (event->kind == TRACE_REFUSED) {
        put_operation(writer, OP_LOAD, TAG_SECOND_KIND, event->id);
        ARRAY_PUSH(events, event->tag);
    } else {
        put_operation(writer, event->kind == TRACE_OUTSIDE ? OP_ALLOC : OP_RESIZE,
                      TAG_SECOND_KIND | event->tag, event->id);
    }
    if (has_object(event)) {
        put_object(events, event->object, false);
    } else {
        put_number(events, event->value);
    }
}

static size_t chunk_size(const trace_writer *writer)
{
    size_t size = 0;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        size += writer->streams[i].count;
    }
    return size;
}

static bool write_chunk(trace_writer *writer, failure *why)
{
    if (writer->held_count > 0) {
        release_held(writer);
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (!section_write(&writer->sections, &writer->streams[i], why)) {
            return false;
        }
        writer->streams[i].count = 0;
    }
    return true;
}

trace_writer *trace_writer_open(FILE *file, const trace_header *header, failure *why)
{
    trace_writer *writer = allocate(1, sizeof *writer);
    writer->sections.file = file;
    writer->name_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    writer->validator.has_accesses = header->has_accesses;
    writer->validator.has_lines = header->has_lines;
    byte_buffer content = {0};
    ARRAY_PUSH(&content, header->pointer_size);
    uint32_t flags = 0;
    for (unsigned bit = 0; bit < TRACE_FLAGS; bit++) {
        flags |= (uint32_t)header->flags[bit] << bit;
    }
    put_number(&content, flags);
    put_text(&content, header->program);
    put_text(&content, header->description);
    if (header->frame_calls != 0 || header->gaps != 0) {
        put_number(&content, header->frame_calls);
        put_number(&content, header->gaps);
    }
    if (!section_write_signature(&writer->sections, why) ||
        !section_write(&writer->sections, &content, why)) {
        trace_writer_free(writer);
        writer = NULL;
    }
    free(content.items);
    return writer;
}

bool trace_write(trace_writer *writer, const trace_event *event, failure *why)
{
    if (!validate_event(&writer->validator, event, why)) {
        return false;
    }
    switch (event->kind) {
    case TRACE_USE:
        hold_use(writer, event);
        break;
    case TRACE_REPEAT:
        put_repeat(writer, event);
        break;
    case TRACE_ACCESS:
        put_access(writer, event);
        break;
    case TRACE_TOUCH:
        put_touch(writer, event);
        break;
    case TRACE_OUTSIDE:
    case TRACE_USAGE:
    case TRACE_REFUSED:
        put_second_kind(writer, event);
        break;
    default:
        put_other(writer, event);
        break;
    }
    /* A chunk seldom ends among uses. A trace then has the same bytes whether its repeats came
     * folded or were folded here. */
    const bool among_uses = event->kind == TRACE_USE || event->kind == TRACE_REPEAT;
    return chunk_size(writer) < (among_uses ? CHUNK_SIZE * 3 / 2 : CHUNK_SIZE) ||
           write_chunk(writer, why);
}

bool trace_write_name(trace_writer *writer, const char *text, uint32_t *id, failure *why)
{
    *id = 0;
    if (!text || !*text) {
        return true;
    }
    const size_t length = strlen(text);
    text += length > TRACE_TEXT_MAX ? length - TRACE_TEXT_MAX : 0;
    *id = GPOINTER_TO_UINT(g_hash_table_lookup(writer->name_ids, text));
    if (*id != 0) {
        return true;
    }
    *id = g_hash_table_size(writer->name_ids) + 1;
    g_hash_table_insert(writer->name_ids, g_strdup(text), GUINT_TO_POINTER(*id));
    return trace_write(writer, &(trace_event){TRACE_NAME, 0, *id, .text = text}, why);
}

bool trace_writer_finish(trace_writer *writer, failure *why)
{
    const byte_buffer end_mark = {0};
    release_held(writer);
    return (chunk_size(writer) == 0 || write_chunk(writer, why)) &&
           section_write(&writer->sections, &end_mark, why);
}

void trace_writer_free(trace_writer *writer)
{
    if (!writer) {
        return;
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        free(writer->streams[i].items);
    }
    free(writer->history.items);
    g_hash_table_destroy(writer->name_ids);
    free(writer->validator.ids.items);
    section_file_free(&writer->sections);
    free(writer);
}
