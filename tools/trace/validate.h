/* The rules that a sequence of events must obey, applied by the writer and the reader alike. */
#ifndef ZONEKIT_TRACE_VALIDATE_H
#define ZONEKIT_TRACE_VALIDATE_H

#include "common/support/error.h"
#include "common/support/memory.h"
#include "trace/trace.h"
#include "zonekit/zone.h"

typedef enum id_role { ROLE_NONE, ROLE_BLOCK, ROLE_CACHED } id_role;

/* Above every tag that can be freed. */
enum { OUTSIDE_TAG = ZONE_TAG_MAX + 1 };

typedef struct id_state {
    uint8_t role;  /* an id_role */
    uint8_t tag;   /* of a block; OUTSIDE_TAG for one outside the zone */
    uint8_t depth; /* of nested rebuilds */
    union {
        uint32_t era;  /* a block is live while this equals its tag's entry in `eras` */
        uint32_t work; /* steps that rebuilding a cached object takes at most */
    };
} id_state;

/* Start with everything zero but `has_accesses` and `has_lines`. Free ids.items. */
typedef struct trace_validator {
    bool has_accesses;
    bool has_lines;
    bool in_sample;
    ARRAY_OF(id_state) ids;
    uint32_t
        eras[OUTSIDE_TAG + 1]; /* freeing a tag raises its era, which ends its blocks at once */
    uint64_t events;
    uint64_t uses_end; /* the uses that a repeat may take are events uses_start to uses_end */
    uint64_t uses_start;
    uint32_t frames;
    uint32_t names;
    size_t name_bytes;
    size_t steps;
} trace_validator;

/* Takes in the next event, or fails with its position and its fault. */
bool validate_event(trace_validator *validator, const trace_event *event, failure *why);

/* Puts the position of the next event before the cause, and returns false. */
bool validator_fail_here(const trace_validator *validator, failure *why);

static inline id_role validator_role(const trace_validator *validator, uint32_t id)
{
    if (id >= validator->ids.count) {
        return ROLE_NONE;
    }
    const id_state *state = &validator->ids.items[id];
    const bool ended = state->role == ROLE_BLOCK && state->era != validator->eras[state->tag];
    return ended ? ROLE_NONE : (id_role)state->role;
}

static inline bool validator_allows_use(const trace_validator *validator, uint32_t id, uint8_t tag)
{
    return id < validator->ids.count && validator->ids.items[id].role == ROLE_CACHED &&
           tag <= ZONE_TAG_MAX;
}

static inline bool validator_allows_touch(const trace_validator *validator, uint32_t id,
                                          const trace_touch *touch)
{
    return validator->in_sample && validator_role(validator, id) != ROLE_NONE &&
           touch->first <= TRACE_SIZE_MAX / TRACE_GRAIN && touch->length != 0 &&
           touch->times != 0 && touch->length * touch->times <= TRACE_TOUCH_GRAINS_MAX;
}

#endif
