/* Follows what lies outside the zone, for results.outside, and says where each such block lies. */
#ifndef ZONEKIT_SIM_OUTSIDE_H
#define ZONEKIT_SIM_OUTSIDE_H

#include "zonereplay/sim/supposed.h"

typedef struct outside_state outside_state;

/* Counts the code and static objects of the variant's firmware, if it has one. */
void outside_start(simulation *sim);
void outside_free(outside_state *state);

/* Counts the block of a TRACE_OUTSIDE. It is `in_heap` if malloc() takes it from the zone. */
whereabouts outside_begin(simulation *sim, const trace_event *event);

/* From now on, also counts that block in its row of results.objects. */
void outside_count_row(simulation *sim, uint32_t id);

/* Takes any other event, and follows those that are about such a block. */
void outside_follow(simulation *sim, const trace_event *event);

#endif
