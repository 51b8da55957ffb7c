/* Turns what the executable and the probe say of all that lies outside the zone into events. */
#ifndef ZONEKIT_COLLECT_OUTSIDE_H
#define ZONEKIT_COLLECT_OUTSIDE_H

#include "trace/trace.h"
#include "zonetrace/launch/session.h"

typedef struct outside_collector outside_collector;

/* `take` gets events with the probe's ids. With `malloc_only`, those of the C heap are a zone's. */
outside_collector *outside_open(session *run, bool malloc_only, event_taker *take, void *context);
void outside_close(outside_collector *self);

/* Optional, before outside_announce(): takes note of a WIRE_POOL. */
void outside_note_pool(outside_collector *self, const message *pool);

/* Gives the events of the static objects, the code and the stack. Without a writer to give name
 * ids, no object has a name or a site. */
bool outside_announce(outside_collector *self, trace_writer *names, failure *why);

/* The same, after reading an engine's first messages, which are of its pool. */
bool outside_announce_engine(outside_collector *self, trace_writer *names, failure *why);

static inline bool is_of_outside(const message *next)
{
    return next->header.kind >= WIRE_C_HEAP && next->header.kind <= WIRE_USAGE;
}

/* For such a message. */
bool outside_take(outside_collector *self, const message *next, failure *why);

#endif
