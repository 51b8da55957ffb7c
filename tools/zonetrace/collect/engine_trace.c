#include "common/support/memory.h"
#include "zonetrace/collect/outside.h"
#include "zonetrace/collect/traces.h"

typedef struct recording {
    session *run;
    trace_writer *writer;
    recorded_totals *totals;
    outside_collector *outside;
    ARRAY_OF(trace_step) steps;
    trace_event last_use;
} recording;

static bool write_object(recording *out, trace_kind kind, const message *next, failure *why)
{
    const wire_object *given = next->payload;
    trace_object object = {.size = given->size,
                           .owned = given->owned != 0,
                           .rebuilt = given->rebuilt != 0,
                           .mapped = given->mapped != 0,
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
    char name[WIRE_NAME_SIZE + 1];
    snprintf(name, sizeof name, "%.*s", WIRE_NAME_SIZE, given->name);
    return trace_write_name(out->writer, sites_name(out->run->sites, given->site), &object.site,
                            why) &&
           trace_write_name(out->writer, name, &object.name, why) &&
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

static bool write_message(void *context, const message *next, failure *why)
{
    recording *out = context;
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
    case WIRE_SAMPLE:
        event.kind = TRACE_SAMPLE;
        break;
    case WIRE_TOUCH:
        event.kind = TRACE_TOUCH;
        event.touch = *(const trace_touch *)next->payload;
        break;
    case WIRE_BLOCK_USAGE:
        event.kind = TRACE_USAGE;
        event.value = *(const uint32_t *)next->payload;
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
        out->totals->frames++;
        break;
    case WIRE_LEVEL:
        event.kind = TRACE_LEVEL;
        if (!trace_write_name(out->writer, next->payload, &event.id, why)) {
            return false;
        }
        out->totals->levels += event.id != 0;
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
        return true;
    default:
        return is_of_outside(next)
                   ? outside_take(out->outside, next, why)
                   : fail(why, "the engine sent a message that is no part of a recording");
    }
    return trace_write(out->writer, &event, why);
}

static bool write_event(void *writer, const trace_event *event, failure *why)
{
    return trace_write(writer, event, why);
}

bool collect_engine_trace(session *run, trace_writer *writer, recorded_totals *totals, failure *why)
{
    recording out = {run, writer, totals, .outside = outside_open(run, false, write_event, writer)};
    const bool written = outside_announce_engine(out.outside, writer, why) &&
                         session_read_all(run, write_message, &out, why);
    outside_close(out.outside);
    free(out.steps.items);
    return written;
}
