/* Turns a recording's messages into a trace. */
#ifndef ZONEKIT_COLLECT_ENGINE_TRACE_H
#define ZONEKIT_COLLECT_ENGINE_TRACE_H

#include <stdio.h>

#include "zonetrace/launch/session.h"

typedef struct engine_totals {
    uint64_t frames;
    uint64_t levels;
} engine_totals;

/* Reads `run` to its end. */
bool write_engine_trace(session *run, const char *description, FILE *file, engine_totals *totals,
                        failure *why);

#endif
