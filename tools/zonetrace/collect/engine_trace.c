#include "zonetrace/collect/engine_trace.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "trace/trace.h"

typedef struct name {
    char text[TRACE_TEXT_MAX + 1]; /* first, so that strcmp() orders names */
    uint32_t id;
} name;

typedef struct recording {
    session *run;
    trace_writer *writer;
    void *names; /* a tsearch() tree */
    uint32_t name_count;
    ARRAY_OF(trace_step) steps;
    trace_event last_use;
    engine_totals totals;
} recording;

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Finds the id of at most `length` bytes of text, and defines it in the trace if it is new. */
static bool name_id(recording *out, const char *text, int length, uint32_t *id, failure *why)
{
    *id = 0;
    if (text[0] == '\0') {
        return true;
    }
    name *wanted = allocate(1, sizeof *wanted);
    snprintf(wanted->text, sizeof wanted->text, "%.*s", length, text);
    name *found = *(name **)must_have(tsearch(wanted, &out->names, compare_names));
    if (found != wanted) {
        free(wanted);
        *id = found->id;
        return true;
    }
    *id = found->id = ++out->name_count;
    const trace_event event = {.kind = TRACE_NAME, .id = *id, .text = found->text};
    return trace_write(out->writer, &event, why);
}

static bool write_object(recording *out, trace_kind kind, const message *next, failure *why)
{
    const wire_object *given = next->payload;
    trace_object object = {.size = given->size,
                           .owned = given->owned != 0,
                           .rebuilt = given->rebuilt != 0,
                           .load_bytes = given->load_bytes,
                           .fill_tag = given->fill_tag,
                           .rest_tag = given->rest_tag};
    if (object.rebuilt) {
        object.steps = out->steps.items;
        object.step_count = (uint32_t)out->steps.count;
        out->steps.count = 0;
    }
    const trace_event event = {
        .kind = (uint8_t)kind, .tag = next->header.tag, .id = next->header.id, .object = &object};
    return name_id(out, session_site(out->run, given->site), TRACE_TEXT_MAX, &object.site, why) &&
           name_id(out, given->name, WIRE_NAME_SIZE, &object.name, why) &&
           trace_write(out->writer, &event, why);
}

/* The writer finds longer cycles itself, if it is given every use. */
static bool repeat_use(recording *out, uint32_t times, failure *why)
{
    bool written = true;
    for (uint32_t i = 0; written && i < times; i++) {
        written = trace_write(out->writer, &out->last_use, why);
    }
    return written;
}

static bool write_message(recording *out, const message *next, failure *why)
{
    const wire_header header = next->header;
    trace_event event = {.tag = header.tag, .id = header.id};
    switch (header.kind) {
    case WIRE_USE:
        event.kind = TRACE_USE;
        out->last_use = event;
        break;
    case WIRE_USE_AGAIN:
        return repeat_use(out, header.id, why);
    case WIRE_ACCESS:
        event.kind = TRACE_ACCESS;
        event.counts = next->payload;
        break;
    case WIRE_RETAG:
        event.kind = TRACE_RETAG;
        break;
    case WIRE_FREE:
        event.kind = TRACE_FREE;
        break;
    case WIRE_FREE_TAGS:
        event = (trace_event){.kind = TRACE_FREE_TAGS, .tag = header.tag, .value = header.id};
        break;
    case WIRE_LOAD:
        event = (trace_event){.kind = TRACE_LOAD, .value = header.id};
        break;
    case WIRE_FRAME:
        event = (trace_event){.kind = TRACE_FRAME, .value = header.tag};
        out->totals.frames++;
        break;
    case WIRE_LEVEL:
        event.kind = TRACE_LEVEL;
        if (!name_id(out, next->payload, TRACE_TEXT_MAX, &event.id, why)) {
            return false;
        }
        out->totals.levels += event.id != 0;
        break;
    case WIRE_ALLOC:
        return write_object(out, TRACE_ALLOC, next, why);
    case WIRE_DEFINE:
        return write_object(out, TRACE_DEFINE, next, why);
    case WIRE_STEP:
        ARRAY_PUSH(&out->steps,
                   (trace_step){header.id, header.tag, *(const trace_counts *)next->payload});
        return true;
    case WIRE_END:
        return trace_writer_finish(out->writer, why);
    default:
        return fail(why, "the engine sent a message that is no part of a recording");
    }
    return trace_write(out->writer, &event, why);
}

bool write_engine_trace(session *run, const char *description, FILE *file, engine_totals *totals,
                        failure *why)
{
    trace_header header = {.pointer_size = WIRE_POINTER_SIZE,
                           .has_accesses = session_counts_accesses(run)};
    snprintf(header.program, sizeof header.program, "%s", session_program(run));
    snprintf(header.description, sizeof header.description, "%s", description);
    recording out = {.run = run, .writer = trace_writer_open(file, &header, why)};
    if (out.writer == NULL) {
        return false;
    }
    message next;
    bool written = false;
    do {
        written = session_read(run, &next, why) && write_message(&out, &next, why);
    } while (written && next.header.kind != WIRE_END);
    *totals = out.totals;
    trace_writer_free(out.writer);
    tdestroy(out.names, free);
    free(out.steps.items);
    return written;
}
