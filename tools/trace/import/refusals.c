#include "trace/import/refusals.h"

#include "zonekit/zone.h"

static trace_event copy_of(trace_event event)
{
    if (has_object(&event)) {
        trace_object *object = g_memdup2(event.object, sizeof *object);
        object->steps = g_memdup2(object->steps, object->step_count * sizeof(trace_step));
        event.object = object;
    } else if (event.kind == TRACE_ACCESS) {
        event.counts = g_memdup2(event.counts, sizeof *event.counts);
    }
    return event;
}

static void drop_waiting(refusal_judge *judge)
{
    for (size_t i = 0; i < judge->waiting.count; i++) {
        const trace_event *event = &judge->waiting.items[i];
        if (has_object(event)) {
            free((void *)event->object->steps);
            free((void *)event->object);
        } else if (event->kind == TRACE_ACCESS) {
            free((void *)event->counts);
        }
    }
    judge->waiting.count = 0;
}

bool judge_write(refusal_judge *judge, const trace_event *event, failure *why)
{
    if (!judge->is_open) {
        return trace_write(judge->writer, event, why);
    }
    ARRAY_PUSH(&judge->waiting, copy_of(*event));
    return judge->waiting.count < EVENTS_OF_A_SURVIVOR || judge_decide(judge, true, why);
}

static trace_event count_survived(refusal_judge *judge, const refusal *refused)
{
    judge->survived++;
    return (trace_event){TRACE_REFUSED, refused->tag, refused->resized_id,
                         .object = &refused->request};
}

static bool write_survived(refusal_judge *judge, failure *why)
{
    const trace_event event = count_survived(judge, &judge->refused);
    return trace_write(judge->writer, &event, why);
}

/* As if it had been granted and at once undone. A block is pinned, even if cache was asked for. */
static bool write_demand(trace_writer *writer, const refusal *refused, failure *why)
{
    const uint8_t tag = refused->tag < ZONE_TAG_PURGE_LEVEL ? refused->tag : ZONE_TAG_STATIC;
    trace_event ask = {TRACE_ALLOC, tag, refused->spare_id, .object = &refused->request};
    trace_event undo = {.kind = TRACE_FREE, .id = refused->spare_id};
    if (refused->spare_id == 0) {
        ask = (trace_event){TRACE_RESIZE, 0, refused->resized_id, {refused->request.size}};
        undo = (trace_event){TRACE_RESIZE, 0, refused->resized_id, {refused->old_size}};
    }
    return trace_write(writer, &ask, why) && trace_write(writer, &undo, why);
}

bool judge_decide(refusal_judge *judge, bool survived, failure *why)
{
    if (!judge->is_open) {
        return true;
    }
    judge->is_open = false;
    judge->demanded_bytes = survived ? 0 : judge->refused.request.size;
    bool written =
        survived ? write_survived(judge, why) : write_demand(judge->writer, &judge->refused, why);
    for (size_t i = 0; written && i < judge->waiting.count; i++) {
        written = trace_write(judge->writer, &judge->waiting.items[i], why);
    }
    drop_waiting(judge);
    return written;
}

/* Of several refusals in a row, the last of the largest stays open and stands for them all. */
bool judge_refusal(refusal_judge *judge, const refusal *refused, failure *why)
{
    if (judge->is_open && refused->request.size < judge->refused.request.size) {
        const trace_event event = count_survived(judge, refused);
        return judge_write(judge, &event, why);
    }
    if (!judge_decide(judge, true, why)) {
        return false;
    }
    judge->refused = *refused;
    judge->grants = 0;
    judge->is_open = true;
    return true;
}

bool judge_grant(refusal_judge *judge, uint64_t size, failure *why)
{
    const bool goes_on = judge->is_open && (size >= judge->refused.request.size ||
                                            ++judge->grants == GRANTS_OF_A_SURVIVOR);
    return !goes_on || judge_decide(judge, true, why);
}

void judge_free(refusal_judge *judge)
{
    drop_waiting(judge);
    free(judge->waiting.items);
}
