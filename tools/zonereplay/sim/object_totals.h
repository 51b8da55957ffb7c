/* Totals for each cached object, and for the blocks of each call site: results.objects. */
#ifndef ZONEKIT_SIM_OBJECT_TOTALS_H
#define ZONEKIT_SIM_OBJECT_TOTALS_H

#include "zonereplay/sim/state.h"

typedef struct object_totals object_totals;

object_totals *totals_create(const board *target);

/* Finds or makes the row of an id that has just been described. */
void totals_add_id(simulation *sim, uint32_t id);

/* From now on, counts the id for its seat in this visit. Returns that row. */
size_t totals_follow_seat(simulation *sim, uint32_t id);
void totals_forget_seats(simulation *sim);

/* NULL if no totals are kept, or outside the scope. */
object_result *totals_row(simulation *sim, uint32_t id);

/* Adds the id's accesses in the frames since the last call. Call before the id's rate or charged
 * pool changes. */
void totals_settle(simulation *sim, uint32_t id);
void totals_settle_all(simulation *sim);

/* A negative `times` takes accesses back. */
void totals_add_accesses(simulation *sim, uint32_t id, size_t pool, const trace_counts *counts,
                         int64_t times);
/* The first is for misses of earlier frames that were counted, the second for this frame's. */
void totals_add_past_misses(simulation *sim, uint32_t id, size_t memory, double fills,
                            double write_backs);
void totals_add_misses(simulation *sim, uint32_t id, size_t memory, double fills,
                       double write_backs);
void totals_add_eviction(simulation *sim, uint32_t id, const activity *eviction);
/* Charges the id for the instructions of one step of its rebuild. */
void totals_add_rebuild_step(simulation *sim, uint32_t id, const trace_counts *counts);
void totals_change_pinned(simulation *sim, uint32_t id, int64_t bytes);

void totals_note_resize(simulation *sim, uint32_t id);
void totals_note_usage(simulation *sim, const trace_event *event);

/* Takes what is pinned now as a candidate for each row's peak. */
void totals_note_pinned(simulation *sim);

void totals_finish(simulation *sim);
void totals_free(object_totals *totals);

#endif
