/* Limits for continuous integration, which turn a replay that fits into exit status 1. */
#ifndef ZONEKIT_COMMANDS_LIMITS_H
#define ZONEKIT_COMMANDS_LIMITS_H

#include <jansson.h>

#include "common/results/results.h"
#include "common/support/options.h"

typedef enum limit_kind {
    LIMIT_STALL,
    LIMIT_FRAME_STALL,
    LIMIT_LATE_FRAMES,
    LIMIT_LOADS,
    LIMIT_LOAD_BYTES,
    LIMIT_HEADROOM,
    LIMIT_KINDS
} limit_kind;

typedef struct limits {
    bool given[LIMIT_KINDS];
    double seconds[LIMIT_KINDS];  /* of the two limits on stall */
    uint64_t amount[LIMIT_KINDS]; /* of the others */
} limits;

/* `stated` starts zeroed. */
void add_limit_options(command_line *line, limits *stated);

/* Fails if the run lacks a figure that a limit needs. */
bool limits_apply_to(const limits *stated, const results *run, failure *why);

/* Names each limit that is passed, on `out`. Given a `document`, it adds them to that instead,
 * prints it and releases it. Returns the exit status. */
int limits_judge(const limits *stated, const results *run, json_t *document, FILE *out);

#endif
