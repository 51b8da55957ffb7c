/* Gathers what an engine does between WIRE_FILL_BEGIN and WIRE_FILL_END into one cached object,
 * with the steps that a replay repeats whenever it has purged the object. */
#ifndef ZONEKIT_COLLECT_FILLS_H
#define ZONEKIT_COLLECT_FILLS_H

#include "common/support/memory.h"
#include "probe/protocol.h"
#include "trace/import/converter.h"

/* Set `events`, and leave the rest zero. */
typedef struct fill_stack {
    converter *events;
    ARRAY_OF(struct fill) open;
} fill_stack;

void fills_begin(fill_stack *fills, wire_fill kind, const char *name);

/* These are for while one is open. */
bool fills_take_call(fill_stack *fills, const heap_call *call, failure *why);
void fills_take_accesses(fill_stack *fills, uint32_t block, trace_counts counts);
bool fills_end(fill_stack *fills, failure *why);

void fills_free(fill_stack *fills);

#endif
