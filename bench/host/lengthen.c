/* Usage: lengthen TRACE TIMES > LONGER
 * Writes a trace that plays another several times over, with the heap emptied in between. */
#include <stdlib.h>

#include "support/output.h"
#include "trace/trace.h"
#include "zonekit/zone.h"

/* The writer folds repeats itself, so it takes them spelled out. */
static bool copy_event(trace_writer *writer, const trace_event *event, failure *why)
{
    if (event->kind != TRACE_REPEAT) {
        return trace_write(writer, event, why);
    }
    bool copied = true;
    for (uint64_t i = 0; copied && i < (uint64_t)event->value * event->id; i++) {
        copied = trace_write(writer, event - event->id + i % event->id, why);
    }
    return copied;
}

static bool copy_pass(trace_reader *reader, trace_writer *writer, bool first, failure *why)
{
    for (trace_batch batch; trace_read(reader, &batch, why);) {
        if (batch.count == 0) {
            const trace_event empty = {TRACE_FREE_TAGS, ZONE_TAG_STATIC, .value = ZONE_TAG_MAX};
            return trace_write(writer, &empty, why);
        }
        for (const trace_event *event = batch.events; event < batch.events + batch.count; event++) {
            const bool known = !first && (event->kind == TRACE_NAME || event->kind == TRACE_DEFINE);
            if (!known && !copy_event(writer, event, why)) {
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
    trace_writer *writer = NULL;
    for (unsigned long pass = 0; written && pass < times; pass++) {
        trace_reader *reader = trace_reader_open(argv[1], &why);
        if (reader && !writer) {
            writer = trace_writer_open(stdout, trace_reader_header(reader), &why);
        }
        written = reader && writer && copy_pass(reader, writer, pass == 0, &why);
        trace_reader_free(reader);
    }
    written = written && trace_writer_finish(writer, &why) && output_flush_stdout(&why);
    trace_writer_free(writer);
    return written ? EXIT_SUCCESS : report_failure(&why);
}
