#include <stdlib.h>
#include <string.h>

#include "common/results/gaps.h"
#include "common/support/lines.h"
#include "trace/encoding.h"
#include "trace/section.h"
#include "trace/trace.h"
#include "trace/validate.h"

enum { BATCH_SIZE = 512 }; /* small enough to stay in the processor's first cache */

struct trace_reader {
    char *label;
    trace_header header;
    section_file sections;
    trace_validator validator;
    GPtrArray *names;
    trace_detail detail;
    bool ended;

    byte_buffer streams[STREAM_COUNT];
    const uint8_t *at[STREAM_COUNT];
    const uint8_t *end[STREAM_COUNT];
    uint32_t accesses_left; /* of the run being read */
    uint32_t touches_left;
    uint32_t last_access_id;
    uint32_t last_touch_id;
    uint32_t last_touch_first;
    ARRAY_OF(id_history) history; /* by id */

    size_t count;
    size_t step_count;
    trace_event events[BATCH_SIZE + TRACE_CYCLE_MAX];
    trace_counts counts[BATCH_SIZE];
    trace_object objects[BATCH_SIZE];
    trace_step steps[2 * TRACE_STEPS_MAX];
};

/* Reads no more than five bytes. Callers check for the end later: see SECTION_SLACK. */
static inline uint32_t get_number(const uint8_t **cursor)
{
    const uint8_t *at = *cursor;
    /* One and two bytes are equally common, so choosing between them must not branch. */
    const uint32_t longer = at[0] >> 7;
    const uint32_t second = at[1] & (0U - longer);
    uint32_t number = (at[0] & 0x7FU) | (second & 0x7FU) << 7;
    at += 1 + longer;
    if (second & 0x80) {
        for (unsigned shift = 14; shift < 32 && (at[-1] & 0x80); shift += 7) {
            number |= (*at++ & 0x7FU) << shift;
        }
    }
    *cursor = at;
    return number;
}

static bool get_text(const uint8_t **at, char text[TRACE_TEXT_MAX + 1])
{
    const uint32_t length = get_number(at);
    if (length > TRACE_TEXT_MAX || memchr(*at, '\0', length)) {
        return false;
    }
    memcpy(text, *at, length);
    text[length] = '\0';
    *at += length;
    return true;
}

static bool fail_malformed(const trace_reader *reader, failure *why)
{
    fail(why, "malformed event");
    return validator_fail_here(&reader->validator, why);
}

static bool get_steps(trace_reader *reader, trace_object *object)
{
    const uint8_t **at = &reader->at[STREAM_EVENTS];
    trace_step *steps = reader->steps + reader->step_count;
    object->steps = steps;
    for (uint32_t i = 0; i < object->step_count; i++) {
        if (*at > reader->end[STREAM_EVENTS]) {
            return false;
        }
        steps[i] = (trace_step){.id = get_number(at)};
        steps[i].tag = *(*at)++;
        for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
            steps[i].counts.of[kind] = get_number(at);
        }
    }
    reader->step_count += object->step_count;
    return true;
}

static bool get_object(trace_reader *reader, trace_event *event)
{
    const uint8_t **at = &reader->at[STREAM_EVENTS];
    trace_object *object = &reader->objects[reader->count];
    event->object = object;
    *object = (trace_object){.size = get_number(at)};
    object->site = get_number(at);
    object->name = get_number(at);
    const uint32_t flags = get_number(at);
    object->owned = (flags & OBJECT_OWNED) != 0;
    object->rebuilt = (flags & OBJECT_REBUILT) != 0;
    object->mapped = (flags & OBJECT_MAPPED) != 0;
    object->placement = *(*at)++;
    object->pool = *(*at)++;
    object->alignment = get_number(at);
    object->caps = get_number(at);
    if (event->kind != TRACE_DEFINE) {
        return !object->rebuilt && !object->mapped &&
               (flags & (OBJECT_HAS_SCRATCH | OBJECT_LATE_OWNER)) == 0;
    }
    object->late_owner = (flags & OBJECT_LATE_OWNER) != 0;
    object->load_bytes = get_number(at);
    object->fill_tag = *(*at)++;
    object->rest_tag = *(*at)++;
    object->scratch_bytes = flags & OBJECT_HAS_SCRATCH ? get_number(at) : 0;
    object->step_count = get_number(at);
    /* Too many steps stay unread: validation then names the limit. */
    return object->owned && (object->step_count > TRACE_STEPS_MAX || get_steps(reader, object));
}

static bool get_name(trace_reader *reader, trace_event *event)
{
    char text[TRACE_TEXT_MAX + 1];
    if (!get_text(&reader->at[STREAM_EVENTS], text)) {
        return false;
    }
    event->text = g_strdup(text);
    g_ptr_array_add(reader->names, (char *)event->text);
    return true;
}

static bool get_other(trace_reader *reader, unsigned operation, trace_event *event)
{
    event->kind = kind_of_operation[operation];
    if ((operation == OP_ALLOC || operation == OP_RESIZE || operation == OP_LOAD) &&
        (event->tag & TAG_SECOND_KIND) && reader->sections.version > 1) {
        event->kind = operation == OP_ALLOC    ? TRACE_OUTSIDE
                      : operation == OP_RESIZE ? TRACE_USAGE
                                               : TRACE_REFUSED;
        event->tag ^= TAG_SECOND_KIND;
    }
    if (operation == OP_NAME) {
        return get_name(reader, event);
    }
    if (event->kind == TRACE_REFUSED) {
        event->tag = *reader->at[STREAM_EVENTS]++;
    }
    if (has_object(event)) {
        return get_object(reader, event);
    }
    if (operation == OP_RESIZE || operation == OP_LOAD) {
        event->value = get_number(&reader->at[STREAM_EVENTS]);
    } else if (operation == OP_FREE_TAGS || operation == OP_FRAME) {
        event->value = event->id;
        event->id = 0;
    }
    return true;
}

static bool add_checked(trace_reader *reader, const trace_event *event, failure *why)
{
    reader->events[reader->count++] = *event;
    return validate_event(&reader->validator, event, why);
}

/* The commonest events take a short cut past validate_event(), which still words every refusal. */
static inline bool add_use(trace_reader *reader, uint32_t id, uint8_t tag, failure *why)
{
    trace_event *event = &reader->events[reader->count++];
    *event = (trace_event){.kind = TRACE_USE, .tag = tag, .id = id};
    if (!validator_allows_use(&reader->validator, id, tag)) {
        return validate_event(&reader->validator, event, why);
    }
    reader->validator.events++;
    return true;
}

static inline bool add_repeat(trace_reader *reader, uint32_t length, failure *why)
{
    const uint32_t repeats = get_number(&reader->at[STREAM_REPEATS]);
    trace_event *event = &reader->events[reader->count++];
    *event = (trace_event){.kind = TRACE_REPEAT, .id = length, .value = repeats};
    if (reader->at[STREAM_REPEATS] > reader->end[STREAM_REPEATS]) {
        return fail_malformed(reader, why);
    }
    if (repeats == 0 || repeats > TRACE_REPEATS_MAX) {
        return validate_event(&reader->validator, event, why);
    }
    reader->validator.events++;
    return true;
}

static bool add_cycle(trace_reader *reader, uint32_t length, failure *why)
{
    const uint8_t **at = &reader->at[STREAM_EVENTS];
    if (length == 0 || length > TRACE_CYCLE_MAX) {
        return fail_malformed(reader, why);
    }
    for (uint32_t i = 0; i < length; i++) {
        const uint8_t first = *(*at)++;
        if (first >> OP_SHIFT != OP_USE) {
            return fail_malformed(reader, why);
        }
        if (!add_use(reader, get_number(at), first, why)) {
            return false;
        }
    }
    return add_repeat(reader, length, why);
}

static bool add_accesses(trace_reader *reader, failure *why)
{
    if (reader->detail < TRACE_WITH_ACCESSES) {
        reader->validator.events += reader->accesses_left;
        reader->accesses_left = 0;
        return true;
    }
    ARRAY_EXTEND(&reader->history, reader->validator.ids.count);
    const uint8_t *ids = reader->at[STREAM_ACCESS_IDS];
    const uint8_t *numbers = reader->at[STREAM_ACCESS_COUNTS];
    uint32_t id = reader->last_access_id;
    for (; reader->accesses_left > 0 && reader->count < BATCH_SIZE; reader->accesses_left--) {
        id += unzigzag(get_number(&ids));
        unsigned kinds = *ids++;
        trace_counts *counts = &reader->counts[reader->count];
        trace_event *event = &reader->events[reader->count++];
        *event = (trace_event){.kind = TRACE_ACCESS, .id = id, .counts = counts};
        if (!reader->validator.has_accesses ||
            validator_role(&reader->validator, id) == ROLE_NONE) {
            return validate_event(&reader->validator, event, why);
        }
        if (kinds >> ACCESS_NUMBERS != 0) {
            return fail_malformed(reader, why);
        }
        trace_counts *last = &reader->history.items[id].counts;
        *counts = (trace_counts){0};
        for (; kinds != 0; kinds &= kinds - 1) {
            const unsigned index = (unsigned)__builtin_ctz(kinds);
            *access_number(counts, index) = *access_number(last, index) +=
                unzigzag(get_number(&numbers));
        }
        if (ids > reader->end[STREAM_ACCESS_IDS] || numbers > reader->end[STREAM_ACCESS_COUNTS]) {
            return fail_malformed(reader, why);
        }
        reader->validator.events++;
    }
    reader->at[STREAM_ACCESS_IDS] = ids;
    reader->at[STREAM_ACCESS_COUNTS] = numbers;
    reader->last_access_id = id;
    return true;
}

static bool add_touches(trace_reader *reader, failure *why)
{
    if (reader->detail < TRACE_WITH_TOUCHES) {
        reader->validator.events += reader->touches_left;
        reader->touches_left = 0;
        return true;
    }
    ARRAY_EXTEND(&reader->history, reader->validator.ids.count);
    const uint8_t *shapes = reader->at[STREAM_TOUCH_SHAPES];
    const uint8_t *places = reader->at[STREAM_TOUCH_PLACES];
    uint32_t id = reader->last_touch_id;
    uint32_t first = reader->last_touch_first;
    for (; reader->touches_left > 0 && reader->count < BATCH_SIZE; reader->touches_left--) {
        const unsigned shape = *shapes++;
        const uint32_t step = unzigzag(get_number(&places));
        id += shape & TOUCH_NEW_ID ? unzigzag(get_number(&shapes)) : 0;
        if ((shape & TOUCH_NEW_ID) && id < reader->history.count) {
            first = reader->history.items[id].touched += step;
        } else {
            first += step;
        }
        trace_touch touch = {first, .length = (uint8_t)(shape >> TOUCH_LENGTH_SHIFT), .times = 1};
        touch.length = touch.length != 0 ? touch.length : *shapes++;
        uint32_t stride = 0;
        if (shape & TOUCH_REPEATS) {
            touch.times = *shapes++;
            stride = get_number(&places);
            touch.stride = (uint16_t)stride;
        }
        if (shapes > reader->end[STREAM_TOUCH_SHAPES] ||
            places > reader->end[STREAM_TOUCH_PLACES] || stride > UINT16_MAX) {
            return fail_malformed(reader, why);
        }
        trace_event *event = &reader->events[reader->count++];
        *event = (trace_event){TRACE_TOUCH, (uint8_t)(shape & TOUCH_WRITES), id, .touch = touch};
        if (!validator_allows_touch(&reader->validator, id, &touch)) {
            return validate_event(&reader->validator, event, why);
        }
        reader->validator.events++;
    }
    reader->at[STREAM_TOUCH_SHAPES] = shapes;
    reader->at[STREAM_TOUCH_PLACES] = places;
    reader->last_touch_id = id;
    reader->last_touch_first = first;
    return true;
}

static inline bool add_next(trace_reader *reader, failure *why)
{
    const uint8_t **at = &reader->at[STREAM_EVENTS];
    const uint8_t first = *(*at)++;
    const uint32_t operand = get_number(at);
    const unsigned operation = first >> OP_SHIFT;
    const uint8_t tag = first & TAG_MASK;
    if (operation <= OP_USE_REPEATED) {
        return add_use(reader, operand, tag, why) &&
               (operation == OP_USE || add_repeat(reader, 1, why));
    }
    if (operation == OP_CYCLE) {
        return add_cycle(reader, operand, why);
    }
    if (operation == OP_ACCESSES) {
        reader->accesses_left = operand;
        return true;
    }
    if (operation == OP_TOUCHES) {
        reader->touches_left = operand;
        return reader->validator.in_sample || fail_malformed(reader, why);
    }
    trace_event event = {.tag = tag, .id = operand};
    return get_other(reader, operation, &event) ? add_checked(reader, &event, why)
                                                : fail_malformed(reader, why);
}

static size_t streams_in_use(const trace_reader *reader)
{
    static const size_t counts[] = {STREAM_ACCESS_IDS, STREAM_TOUCH_SHAPES, STREAM_COUNT};
    return counts[reader->detail];
}

static bool read_chunk(trace_reader *reader, failure *why)
{
    for (size_t i = 0; i < streams_in_use(reader); i++) {
        if (reader->at[i] != reader->end[i]) {
            return fail_malformed(reader, why);
        }
    }
    const size_t stored = reader->sections.version == 1 ? STREAM_TOUCH_SHAPES : STREAM_COUNT;
    for (size_t i = 0; i < stored; i++) {
        byte_buffer *stream = i < streams_in_use(reader) ? &reader->streams[i] : NULL;
        if (!section_read(&reader->sections, stream, why)) {
            return false;
        }
        if (i == STREAM_EVENTS && reader->streams[i].count == 0) {
            reader->ended = true;
            return section_read_end(&reader->sections, why);
        }
        if (stream) {
            reader->at[i] = stream->items;
            reader->end[i] = stream->items + stream->count;
        }
    }
    return true;
}

static bool fill_batch(trace_reader *reader, failure *why)
{
    bool ok = true;
    reader->count = 0;
    reader->step_count = 0;
    while (ok && reader->count < BATCH_SIZE && reader->step_count <= TRACE_STEPS_MAX) {
        if (reader->accesses_left > 0) {
            ok = add_accesses(reader, why);
        } else if (reader->touches_left > 0) {
            ok = add_touches(reader, why);
        } else if (reader->at[STREAM_EVENTS] != reader->end[STREAM_EVENTS]) {
            ok =
                add_next(reader, why) && (reader->at[STREAM_EVENTS] <= reader->end[STREAM_EVENTS] ||
                                          fail_malformed(reader, why));
        } else if (reader->ended) {
            break;
        } else {
            ok = read_chunk(reader, why);
        }
    }
    return ok;
}

static bool read_header(trace_reader *reader, failure *why)
{
    byte_buffer *content = &reader->streams[STREAM_EVENTS];
    if (!section_read_signature(&reader->sections, why) ||
        !section_read(&reader->sections, content, why)) {
        return false;
    }
    trace_header *header = &reader->header;
    const uint8_t *at = content->items;
    header->pointer_size = *at++;
    const uint32_t flags = get_number(&at);
    for (unsigned bit = 0; bit < TRACE_FLAGS; bit++) {
        header->flags[bit] = flags >> bit & 1;
    }
    header->has_lines &= reader->sections.version > 1;
    reader->validator.has_accesses = header->has_accesses;
    reader->validator.has_lines = header->has_lines;
    const uint8_t *end = content->items + content->count;
    const bool has_texts = get_text(&at, header->program) && get_text(&at, header->description);
    if (at < end && reader->sections.version > 1) {
        header->frame_calls = get_number(&at);
        header->gaps = get_number(&at);
    }
    return (has_texts && at == end && header->gaps >> GAPS == 0 &&
            header->pointer_size <= TRACE_POINTER_SIZE_MAX) ||
           fail(why, "the trace's header is malformed");
}

trace_reader *trace_reader_adopt(FILE *file, const char *label, failure *why)
{
    trace_reader *reader = allocate(1, sizeof *reader);
    reader->label = g_strdup(label);
    reader->names = g_ptr_array_new_with_free_func(free);
    reader->sections.file = file;
    reader->detail = TRACE_WITH_TOUCHES;
    if (!read_header(reader, why)) {
        fail_within(why, "%s", label);
        trace_reader_free(reader);
        return NULL;
    }
    return reader;
}

trace_reader *trace_reader_open(const char *path, failure *why)
{
    FILE *file = input_open(path, why);
    return file ? trace_reader_adopt(file, path, why) : NULL;
}

const trace_header *trace_reader_header(const trace_reader *reader)
{
    return &reader->header;
}

void trace_reader_limit(trace_reader *reader, trace_detail detail)
{
    reader->detail = MIN(reader->detail, detail);
}

bool trace_read(trace_reader *reader, trace_batch *batch, failure *why)
{
    if (!fill_batch(reader, why)) {
        return fail_within(why, "%s", reader->label);
    }
    const size_t id_count = reader->validator.ids.count;
    *batch = (trace_batch){reader->events, reader->count, id_count ? (uint32_t)id_count : 1};
    return true;
}

bool trace_read_all(trace_reader *reader, event_taker *take, void *context, failure *why)
{
    for (trace_batch batch = {0}; trace_read(reader, &batch, why);) {
        if (batch.count == 0) {
            return true;
        }
        for (size_t i = 0; i < batch.count; i++) {
            if (!take(context, &batch.events[i], why)) {
                return false;
            }
        }
    }
    return false;
}

const char *trace_reader_name(const trace_reader *reader, uint32_t id)
{
    return id >= 1 && id <= reader->names->len ? reader->names->pdata[id - 1] : "";
}

void trace_reader_free(trace_reader *reader)
{
    if (!reader) {
        return;
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        free(reader->streams[i].items);
    }
    fclose(reader->sections.file);
    section_file_free(&reader->sections);
    free(reader->validator.ids.items);
    g_ptr_array_unref(reader->names);
    free(reader->history.items);
    free(reader->label);
    free(reader);
}
