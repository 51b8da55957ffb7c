#include "trace/validate.h"

#include <inttypes.h>
#include <string.h>

static bool within(const char *what, uint64_t value, uint64_t low, uint64_t high, failure *why)
{
    return (value >= low && value <= high) ||
           fail(why, "%s is %" PRIu64 ", outside the limits of %" PRIu64 " to %" PRIu64, what,
                value, low, high);
}

static bool check_name_id(const trace_validator *validator, uint32_t id, failure *why)
{
    return id <= validator->names || fail(why, "unknown name %" PRIu32, id);
}

static bool check_pinned_tag(uint8_t tag, failure *why)
{
    return within("a block's tag", tag, ZONE_TAG_STATIC, ZONE_TAG_PURGE_LEVEL - 1, why);
}

static bool check_exists(const trace_validator *validator, uint32_t id, failure *why)
{
    if (validator_role(validator, id) != ROLE_NONE) {
        return true;
    }
    if (id < validator->ids.count && validator->ids.items[id].tag != 0) {
        return fail(why, "block %" PRIu32 " has already been freed", id);
    }
    return fail(why, "unknown id %" PRIu32, id);
}

static bool check_block(const trace_validator *validator, uint32_t id, failure *why)
{
    return check_exists(validator, id, why) &&
           (validator_role(validator, id) == ROLE_BLOCK ||
            fail(why, "id %" PRIu32 " is a cached object, not a block", id));
}

static bool check_in_zone(const trace_validator *validator, uint32_t id, failure *why)
{
    return check_block(validator, id, why) &&
           (validator->ids.items[id].tag != OUTSIDE_TAG ||
            fail(why, "block %" PRIu32 " lies outside the zone", id));
}

static bool check_use(const trace_validator *validator, uint32_t id, uint8_t tag, failure *why)
{
    return validator_allows_use(validator, id, tag) ||
           (check_exists(validator, id, why) && within("the tag", tag, 0, ZONE_TAG_MAX, why) &&
            fail(why, "id %" PRIu32 " is a block, not a cached object", id));
}

static bool check_request(const trace_validator *validator, const trace_object *object,
                          failure *why)
{
    if ((object->alignment & (object->alignment - 1)) != 0) {
        return fail(why, "alignment %" PRIu32 " is not a power of two", object->alignment);
    }
    return within("the size", object->size, 0, TRACE_SIZE_MAX, why) &&
           within("the placement", object->placement, 0, ZONE_PLACE_FIXED, why) &&
           check_name_id(validator, object->site, why) &&
           check_name_id(validator, object->name, why);
}

static bool check_new_object(const trace_validator *validator, const trace_event *event,
                             failure *why)
{
    if (validator_role(validator, event->id) != ROLE_NONE) {
        return fail(why, "id %" PRIu32 " is already in use", event->id);
    }
    return within("the id", event->id, 1, TRACE_ID_MAX, why) &&
           check_request(validator, event->object, why);
}

static void set_block(trace_validator *validator, uint32_t id, uint8_t tag)
{
    ARRAY_EXTEND(&validator->ids, (size_t)id + 1);
    validator->ids.items[id] =
        (id_state){.role = ROLE_BLOCK, .tag = tag, .era = validator->eras[tag]};
}

static bool check_outside(trace_validator *validator, const trace_event *event, failure *why)
{
    if (!check_new_object(validator, event, why) ||
        !within("the region", event->tag, 0, REGIONS - 1, why)) {
        return false;
    }
    set_block(validator, event->id, OUTSIDE_TAG);
    return true;
}

static bool check_step(const trace_validator *validator, uint32_t id, const trace_step *step,
                       id_state *state, failure *why)
{
    state->work++;
    if (step->tag == 0) {
        return step->id == id || check_exists(validator, step->id, why);
    }
    if (step->id == 0) {
        return within("the tag", step->tag, 1, ZONE_TAG_MAX, why);
    }
    if (step->id == id) {
        return fail(why, "the rebuild of object %" PRIu32 " needs itself", id);
    }
    if (!check_use(validator, step->id, step->tag, why)) {
        return false;
    }
    const id_state *needed = &validator->ids.items[step->id];
    state->work += needed->work;
    if (needed->depth >= state->depth) {
        state->depth = (uint8_t)(needed->depth + 1);
    }
    return within("the depth of nested rebuilds", state->depth, 0, TRACE_REBUILD_DEPTH_MAX, why) &&
           within("the count of nested steps", state->work, 0, TRACE_NESTED_STEPS_MAX, why);
}

static bool check_define(trace_validator *validator, const trace_event *event, failure *why)
{
    const trace_object *object = event->object;
    validator->steps += object->step_count;
    if (!object->rebuilt && object->step_count > 0) {
        return fail(why, "object %" PRIu32 " is loaded, so it cannot have steps", event->id);
    }
    if (!object->rebuilt && object->scratch_bytes > 0) {
        return fail(why, "object %" PRIu32 " is loaded, so it cannot have a scratch block",
                    event->id);
    }
    if (object->rebuilt && object->mapped) {
        return fail(why, "object %" PRIu32 " is mapped, so it cannot be rebuilt", event->id);
    }
    if (!check_new_object(validator, event, why) ||
        !within("the load's size", object->load_bytes, 0, TRACE_SIZE_MAX, why) ||
        !within("the scratch block's size", object->scratch_bytes, 0, TRACE_SIZE_MAX, why) ||
        !within("the fill tag", object->fill_tag, 0, ZONE_TAG_MAX, why) ||
        !within("the rest tag", object->rest_tag, 0, ZONE_TAG_MAX, why) ||
        !within("the count of steps", object->step_count, 0, TRACE_STEPS_MAX, why) ||
        !within("the count of all steps", validator->steps, 0, TRACE_ALL_STEPS_MAX, why)) {
        return false;
    }
    id_state state = {.role = ROLE_CACHED};
    for (uint32_t i = 0; i < object->step_count; i++) {
        if (!check_step(validator, event->id, &object->steps[i], &state, why)) {
            return false;
        }
    }
    ARRAY_EXTEND(&validator->ids, (size_t)event->id + 1);
    validator->ids.items[event->id] = state;
    return true;
}

static bool check_name(trace_validator *validator, const trace_event *event, failure *why)
{
    if (event->id != validator->names + 1) {
        return fail(why, "name %" PRIu32 " comes where name %" PRIu32 " should", event->id,
                    validator->names + 1);
    }
    const size_t length = strlen(event->text);
    validator->names++;
    validator->name_bytes += length;
    return within("a name's length", length, 0, TRACE_TEXT_MAX, why) &&
           within("the count of names", validator->names, 0, TRACE_NAMES_MAX, why) &&
           within("the length of all names", validator->name_bytes, 0, TRACE_ALL_TEXT_MAX, why);
}

static bool check_free_tags(trace_validator *validator, const trace_event *event, failure *why)
{
    if (!within("the high tag", event->value, 0, ZONE_TAG_MAX, why) ||
        !within("the low tag", event->tag, 0, event->value, why)) {
        return false;
    }
    for (uint32_t tag = event->tag; tag <= event->value; tag++) {
        validator->eras[tag]++;
    }
    return true;
}

static bool check_repeat(const trace_validator *validator, const trace_event *event, failure *why)
{
    if (!within("the length of a cycle", event->id, 1, TRACE_CYCLE_MAX, why) ||
        !within("the count of repeats", event->value, 1, TRACE_REPEATS_MAX, why)) {
        return false;
    }
    return (validator->uses_end == validator->events &&
            validator->uses_end - validator->uses_start >= event->id) ||
           fail(why, "the %" PRIu32 " events before a repeat are not all uses", event->id);
}

static bool check_sample(trace_validator *validator, const trace_event *event, failure *why)
{
    validator->in_sample = true;
    return (validator->has_lines || fail(why, "a sample in a trace that says it has no lines")) &&
           within("a sample's weight", event->id, 0, TRACE_WEIGHT_MAX, why) &&
           within("a sample's flag", event->tag, 0, 1, why);
}

static bool check_touch(const trace_validator *validator, const trace_event *event, failure *why)
{
    const trace_touch *touch = &event->touch;
    return (validator->in_sample || fail(why, "a touch comes before any sample of its frame")) &&
           check_exists(validator, event->id, why) &&
           within("a touch's flag", event->tag, 0, 1, why) &&
           within("a touch's first grain", touch->first, 0, TRACE_SIZE_MAX / TRACE_GRAIN, why) &&
           within("a touch's length", touch->length, 1, UINT8_MAX, why) &&
           within("a touch's count of runs", touch->times, 1, UINT8_MAX, why) &&
           within("a touch's count of grains", (uint64_t)touch->length * touch->times, 1,
                  TRACE_TOUCH_GRAINS_MAX, why);
}

static bool check_event(trace_validator *validator, const trace_event *event, failure *why)
{
    switch (event->kind) {
    case TRACE_USE:
        if (validator->uses_end != validator->events) {
            validator->uses_start = validator->events;
        }
        validator->uses_end = validator->events + 1;
        return check_use(validator, event->id, event->tag, why);
    case TRACE_REPEAT:
        return check_repeat(validator, event, why);
    case TRACE_ACCESS:
        return validator->has_accesses ? check_exists(validator, event->id, why)
                                       : fail(why, "accesses in a trace that says it has none");
    case TRACE_SAMPLE:
        return check_sample(validator, event, why);
    case TRACE_TOUCH:
        return check_touch(validator, event, why);
    case TRACE_NAME:
        return check_name(validator, event, why);
    case TRACE_DEFINE:
        return check_define(validator, event, why);
    case TRACE_ALLOC:
    case TRACE_RETAG:
        if (!(event->kind == TRACE_ALLOC ? check_new_object(validator, event, why)
                                         : check_in_zone(validator, event->id, why)) ||
            !check_pinned_tag(event->tag, why)) {
            return false;
        }
        set_block(validator, event->id, event->tag);
        return true;
    case TRACE_OUTSIDE:
        return check_outside(validator, event, why);
    case TRACE_USAGE:
        return check_block(validator, event->id, why) &&
               within("the sum of the flags", event->tag, 0, USAGE_FLAGS, why) &&
               within("the size", event->value, 0, TRACE_SIZE_MAX, why);
    case TRACE_RESIZE:
        return check_exists(validator, event->id, why) &&
               within("the size", event->value, 0, TRACE_SIZE_MAX, why);
    case TRACE_FREE:
        if (validator_role(validator, event->id) == ROLE_BLOCK) {
            validator->ids.items[event->id].role = ROLE_NONE;
            return true;
        }
        return check_exists(validator, event->id, why);
    case TRACE_FREE_TAGS:
        return check_free_tags(validator, event, why);
    case TRACE_LOAD:
        return check_name_id(validator, event->id, why) &&
               within("the load's size", event->value, 0, TRACE_SIZE_MAX, why);
    case TRACE_REFUSED:
        return (event->id == 0 || check_exists(validator, event->id, why)) &&
               within("the tag", event->tag, 1, ZONE_TAG_MAX, why) &&
               check_request(validator, event->object, why);
    case TRACE_LEVEL:
        return check_name_id(validator, event->id, why);
    case TRACE_FRAME:
        validator->in_sample = false;
        return within("a frame's flag", event->value, 0, 1, why) &&
               within("the count of frames", ++validator->frames, 0, TRACE_FRAMES_MAX, why);
    default:
        return fail(why, "unknown kind of event %u", event->kind);
    }
}

bool validator_fail_here(const trace_validator *validator, failure *why)
{
    return fail_within(why, "event %" PRIu64 ", frame %" PRIu32, validator->events + 1,
                       validator->frames);
}

bool validate_event(trace_validator *validator, const trace_event *event, failure *why)
{
    if (!check_event(validator, event, why)) {
        return validator_fail_here(validator, why);
    }
    validator->events++;
    return true;
}
