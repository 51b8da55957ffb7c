/* Frames, levels and failures: which part of a trace counts, and when a simulation ends. */
#ifndef ZONEKIT_SIM_TIMELINE_H
#define ZONEKIT_SIM_TIMELINE_H

#include "zonereplay/sim/state.h"

typedef struct refused_request {
    const trace_object *object;
    int tag;
    zone_status cause;
    uint32_t grown_from; /* as in failure_result */
} refused_request;

void timeline_start(simulation *sim);
void timeline_enter_level(simulation *sim, uint32_t name);
void timeline_end_frame(simulation *sim, bool playing);

/* Counts an allocation towards the next sample of the pools' fragmentation. */
void timeline_note_allocation(simulation *sim);

/* Sets the phase that follows from a refused allocation. */
void timeline_fail(simulation *sim, const refused_request *refused);

/* The trace has no more events. */
bool timeline_finish(simulation *sim, failure *why);

#endif
