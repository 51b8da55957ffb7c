/* The ids whose misses are worked out anew in each frame.
 *
 * To bound that work, while they are many, one that has had no event for a while goes to sleep. It
 * then misses in each frame as it last did, until an event wakes it. */
#ifndef ZONEKIT_SIM_AWAKE_H
#define ZONEKIT_SIM_AWAKE_H

#include "zonereplay/sim/state.h"

/* Call at each event of the id, before changing what the line model knows of it. */
void awake_add(simulation *sim, uint32_t id);
void awake_add_sleepers(simulation *sim);

/* Call at the end of each frame: the first before the awake ids are charged, the second after. */
void awake_charge_sleepers(simulation *sim);
void awake_thin_out(simulation *sim);

/* Call before the sleepers are charged. Wakes all if the caches' working sets have changed much,
 * but no more often than the work can be spread over frames. */
void awake_follow_pressure(simulation *sim);

/* Adds what the sleepers have missed so far to results.objects, and lets them sleep on. */
void awake_book_sleepers(simulation *sim);

#endif
