#include "zonereplay/sim/batch_joiner.h"

#include <stdlib.h>

enum { EVENTS_JOINED = 32768 };

/* Beside the events lie copies of what they point to, which the next read would overwrite. */
struct batch_joiner {
    ARRAY_OF(trace_event) events;
    ARRAY_OF(trace_counts) counts;
    ARRAY_OF(trace_object) objects;
    ARRAY_OF(trace_step) steps;
};

batch_joiner *joiner_create(void)
{
    return allocate(1, sizeof(batch_joiner));
}

static void keep(batch_joiner *joiner, trace_event event)
{
    if (event.kind == TRACE_ACCESS) {
        ARRAY_PUSH(&joiner->counts, *event.counts);
    } else if (has_object(&event)) {
        ARRAY_PUSH(&joiner->objects, *event.object);
        for (uint32_t step = 0; step < event.object->step_count; step++) {
            ARRAY_PUSH(&joiner->steps, event.object->steps[step]);
        }
    }
    ARRAY_PUSH(&joiner->events, event);
}

/* Points the events at the copies, once those have stopped moving. */
static void link_copies(batch_joiner *joiner)
{
    const trace_counts *counts = joiner->counts.items;
    trace_object *object = joiner->objects.items;
    const trace_step *steps = joiner->steps.items;
    for (size_t i = 0; i < joiner->events.count; i++) {
        trace_event *event = &joiner->events.items[i];
        if (event->kind == TRACE_ACCESS) {
            event->counts = counts++;
        } else if (has_object(event)) {
            if (object->step_count > 0) {
                object->steps = steps;
                steps += object->step_count;
            }
            event->object = object++;
        }
    }
}

bool joiner_read(batch_joiner *joiner, feed *source, trace_batch *batch, bool *more, failure *why)
{
    uint32_t id_limit = 0;
    joiner->events.count = joiner->counts.count = joiner->objects.count = joiner->steps.count = 0;
    do {
        if (!feed_read(source, batch, more, why)) {
            return false;
        }
        for (size_t i = 0; i < batch->count; i++) {
            keep(joiner, batch->events[i]);
        }
        id_limit = MAX(id_limit, batch->id_limit);
    } while (*more && joiner->events.count < EVENTS_JOINED);
    link_copies(joiner);
    *batch = (trace_batch){joiner->events.items, joiner->events.count, id_limit};
    return true;
}

void joiner_free(batch_joiner *joiner)
{
    free(joiner->events.items);
    free(joiner->counts.items);
    free(joiner->objects.items);
    free(joiner->steps.items);
    free(joiner);
}
