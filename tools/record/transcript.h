/* Turns a recording's messages into a trace. */
#ifndef ZONEKIT_RECORD_TRANSCRIPT_H
#define ZONEKIT_RECORD_TRANSCRIPT_H

#include <stdio.h>

#include "record/session.h"

typedef struct transcript_totals {
    uint64_t frames;
    uint64_t levels;
} transcript_totals;

/* Reads `run` to its end. */
bool transcribe(session *run, const char *description, FILE *file, transcript_totals *totals,
                failure *why);

#endif
