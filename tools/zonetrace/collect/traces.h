/* Turns a recording's messages into the events of a trace. Both read the session to its end. */
#ifndef ZONEKIT_COLLECT_TRACES_H
#define ZONEKIT_COLLECT_TRACES_H

#include "trace/trace.h"
#include "zonetrace/launch/session.h"

typedef struct recorded_totals {
    uint64_t frames;
    uint64_t levels;
} recorded_totals;

/* An engine's probe knows what each block is for, and sends the events almost ready. */
bool collect_engine_trace(session *run, trace_writer *writer, recorded_totals *totals,
                          failure *why);

/* Any other program's probe sends calls and accesses by address. The header needs its zone's
 * settings, so the messages that come before those wait in `early`. */
bool collect_program_header(session *run, trace_header *header, GByteArray *early, failure *why);
bool collect_program_trace(session *run, const trace_header *header, const GByteArray *early,
                           trace_writer *writer, recorded_totals *totals, failure *why);

#endif
