#include "sim/gather.h"

#include <stdlib.h>

enum { EVENTS_GATHERED = 32768 };

/* Beside the events lie copies of what they point to, which the next read would overwrite. */
struct gathering {
    ARRAY_OF(trace_event) events;
    ARRAY_OF(trace_counts) counts;
    ARRAY_OF(trace_object) objects;
    ARRAY_OF(trace_step) steps;
};

gathering *gathering_create(void)
{
    return allocate(1, sizeof(gathering));
}

static bool has_object(const trace_event *event)
{
    return event->kind == TRACE_ALLOC || event->kind == TRACE_DEFINE;
}

static void keep(gathering *store, const feed *source, trace_event event)
{
    if (event.kind == TRACE_ACCESS) {
        ARRAY_PUSH(&store->counts, *event.counts);
    } else if (has_object(&event)) {
        ARRAY_PUSH(&store->objects, *event.object);
        for (uint32_t step = 0; step < event.object->step_count; step++) {
            ARRAY_PUSH(&store->steps, event.object->steps[step]);
        }
    } else if (event.kind == TRACE_NAME) {
        event.text = trace_reader_name(feed_reader(source), event.id);
    }
    ARRAY_PUSH(&store->events, event);
}

/* Points the events at the copies, once those have stopped moving. */
static void link_copies(gathering *store)
{
    const trace_counts *counts = store->counts.items;
    trace_object *object = store->objects.items;
    const trace_step *steps = store->steps.items;
    for (size_t i = 0; i < store->events.count; i++) {
        trace_event *event = &store->events.items[i];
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

bool gather(gathering *store, feed *source, trace_batch *batch, bool *more, failure *why)
{
    uint32_t id_limit = 0;
    store->events.count = store->counts.count = store->objects.count = store->steps.count = 0;
    do {
        if (!feed_read(source, batch, more, why)) {
            return false;
        }
        for (size_t i = 0; i < batch->count; i++) {
            keep(store, source, batch->events[i]);
        }
        id_limit = batch->id_limit > id_limit ? batch->id_limit : id_limit;
    } while (*more && store->events.count < EVENTS_GATHERED);
    link_copies(store);
    *batch = (trace_batch){store->events.items, store->events.count, id_limit};
    return true;
}

void gathering_free(gathering *store)
{
    free(store->events.items);
    free(store->counts.items);
    free(store->objects.items);
    free(store->steps.items);
    free(store);
}
