/* Totals for each cached object, and for the blocks of each call site: results.objects. */
#ifndef ZONEKIT_SIM_LEDGER_H
#define ZONEKIT_SIM_LEDGER_H

#include "sim/state.h"

typedef struct object_ledger object_ledger;

object_ledger *ledger_create(const board *target);

/* Finds or makes the row of an id that has just been described. */
void ledger_enrol(simulation *sim, uint32_t id);

/* NULL if there is no ledger, or outside the scope. */
object_result *ledger_row(simulation *sim, uint32_t id);

/* Books the frames since the last call. Call before the id's rate or charged pool changes. */
void ledger_settle(simulation *sim, uint32_t id);

/* A negative `times` takes accesses back. */
void ledger_add_accesses(simulation *sim, uint32_t id, size_t pool, const trace_counts *counts,
                         int64_t times);
void ledger_add_eviction(simulation *sim, uint32_t id, const zone_block_info *from,
                         const zone_block_info *to);
void ledger_change_pinned(simulation *sim, uint32_t id, int64_t bytes);

/* Takes what is pinned now as a candidate for each row's peak. */
void ledger_note_pinned(simulation *sim);

void ledger_finish(simulation *sim);
void ledger_free(object_ledger *ledger);

#endif
