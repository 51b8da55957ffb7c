/* Limits for continuous integration, which turn a replay that fits into exit status 1. */
#ifndef ZONEKIT_VIEW_LIMITS_H
#define ZONEKIT_VIEW_LIMITS_H

#include <jansson.h>

#include "common/results/results.h"

typedef enum limit_kind {
    LIMIT_STALL,
    LIMIT_FRAME_STALL,
    LIMIT_LATE_FRAMES,
    LIMIT_LOADS,
    LIMIT_LOAD_BYTES,
    LIMIT_HEADROOM,
    LIMIT_KINDS
} limit_kind;

typedef enum limit_unit { UNIT_SECONDS, UNIT_COUNT, UNIT_BYTES } limit_unit;

typedef struct limit_spec {
    const char *option;
    limit_unit unit;
    const char *help;
} limit_spec;

extern const limit_spec limit_specs[LIMIT_KINDS];

typedef struct limits {
    bool given[LIMIT_KINDS];
    double seconds[LIMIT_KINDS];  /* of the two limits on stall */
    uint64_t amount[LIMIT_KINDS]; /* of the others */
} limits;

/* Fails if the run lacks a figure that a limit needs. */
bool limits_apply_to(const limits *stated, const results *run, failure *why);

/* Names each limit that is passed, on `out`. Given a `document`, it adds them to that instead,
 * prints it and releases it. Returns the exit status. */
int limits_judge(const limits *stated, const results *run, json_t *document, FILE *out);

#endif
