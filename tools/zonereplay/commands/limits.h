/* Limits for continuous integration, which turn a replay that fits into exit status 1. */
#ifndef ZONEKIT_COMMANDS_LIMITS_H
#define ZONEKIT_COMMANDS_LIMITS_H

#include <argp.h>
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

typedef struct limits {
    bool given[LIMIT_KINDS];
    double value[LIMIT_KINDS];
} limits;

/* An argp child whose input is a zeroed `limits`. */
extern const struct argp limits_argp;

/* Fails if the run lacks a figure that a limit needs. */
bool limits_apply_to(const limits *stated, const results *run, failure *why);

/* Names each limit that is passed, in `document` if there is one and else on `out`. Returns the
 * exit status. */
int limits_judge(const limits *stated, const results *run, json_t *document, FILE *out);

#endif
