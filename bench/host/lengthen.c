/* Usage: lengthen TRACE TIMES > LONGER
 * Writes a trace that plays another several times over, with the heap emptied in between. */
#include <stdlib.h>

#include "support/memory.h"
#include "support/output.h"
#include "trace/trace.h"
#include "zonekit/zone.h"

/* An id may name a block early in a pass and a cached object later. Objects stay defined, so in
 * later passes such a block needs another id. */
typedef struct id_use {
    bool is_object;
    bool is_outside;     /* and live */
    uint32_t defined_in; /* the latest pass that reached its definition */
    uint32_t alias;
} id_use;

typedef struct copier {
    trace_writer *writer;
    uint32_t pass;
    ARRAY_OF(id_use) ids;
    uint32_t aliases;
} copier;

static uint32_t block_id(copier *state, uint32_t id)
{
    id_use *use = &state->ids.items[id];
    if (!use->is_object || use->defined_in == state->pass) {
        return id;
    }
    if (use->alias == 0) {
        use->alias = (uint32_t)state->ids.count + state->aliases++;
    }
    return use->alias;
}

/* The writer folds repeats itself, so it takes them spelled out. */
static bool copy_repeat(trace_writer *writer, const trace_event *repeat, failure *why)
{
    bool copied = true;
    for (uint64_t i = 0; copied && i < (uint64_t)repeat->value * repeat->id; i++) {
        copied = trace_write(writer, repeat - repeat->id + i % repeat->id, why);
    }
    return copied;
}

static bool copy_event(copier *state, const trace_event *event, failure *why)
{
    trace_event copy = *event;
    if (event->kind == TRACE_OUTSIDE || event->kind == TRACE_FREE) {
        state->ids.items[event->id].is_outside = event->kind == TRACE_OUTSIDE;
    }
    switch (event->kind) {
    case TRACE_REPEAT:
        return copy_repeat(state->writer, event, why);
    case TRACE_DEFINE:
        state->ids.items[event->id].is_object = true;
        state->ids.items[event->id].defined_in = state->pass;
        /* fall through */
    case TRACE_NAME:
        return state->pass > 0 || trace_write(state->writer, event, why);
    case TRACE_OUTSIDE:
    case TRACE_USAGE:
    case TRACE_ALLOC:
    case TRACE_RESIZE:
    case TRACE_RETAG:
    case TRACE_FREE:
    case TRACE_ACCESS:
    case TRACE_TOUCH:
        copy.id = block_id(state, event->id);
        /* fall through */
    default:
        return trace_write(state->writer, &copy, why);
    }
}

static bool end_pass(copier *state, failure *why)
{
    const trace_event empty = {TRACE_FREE_TAGS, ZONE_TAG_STATIC, .value = ZONE_TAG_MAX};
    bool written = trace_write(state->writer, &empty, why);
    for (uint32_t id = 1; written && id < state->ids.count; id++) {
        written = !state->ids.items[id].is_outside ||
                  copy_event(state, &(trace_event){TRACE_FREE, .id = id}, why);
    }
    return written;
}

static bool copy_pass(copier *state, trace_reader *reader, failure *why)
{
    for (trace_batch batch; trace_read(reader, &batch, why);) {
        if (batch.count == 0) {
            return end_pass(state, why);
        }
        ARRAY_EXTEND(&state->ids, (size_t)batch.id_limit + 1);
        for (size_t i = 0; i < batch.count; i++) {
            if (!copy_event(state, &batch.events[i], why)) {
                return false;
            }
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    failure why;
    const unsigned long times = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    bool written = times > 0 || fail(&why, "usage: lengthen TRACE TIMES > LONGER");
    copier state = {0};
    for (; written && state.pass < times; state.pass++) {
        trace_reader *reader = trace_reader_open(argv[1], &why);
        if (reader && !state.writer) {
            state.writer = trace_writer_open(stdout, trace_reader_header(reader), &why);
        }
        written = reader && state.writer && copy_pass(&state, reader, &why);
        trace_reader_free(reader);
    }
    written = written && trace_writer_finish(state.writer, &why) && output_flush_stdout(&why);
    trace_writer_free(state.writer);
    free(state.ids.items);
    return written ? EXIT_SUCCESS : report_failure(&why);
}
