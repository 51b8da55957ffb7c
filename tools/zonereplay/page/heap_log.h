/* Where every block lay over a run, found from the changes alone. */
#ifndef ZONEKIT_PAGE_HEAP_LOG_H
#define ZONEKIT_PAGE_HEAP_LOG_H

#include "zonereplay/page/allowance.h"
#include "zonereplay/page/columns.h"
#include "zonereplay/sim/sim.h"

/* Starts zeroed. A placement is a block for as long as it keeps its place and tag. */
typedef struct heap_log {
    columns placements;
    columns ends;
    columns heats; /* those above 0 */
    ARRAY_OF(struct logged_id) ids;
    ARRAY_OF(uint32_t) changed;
} heap_log;

void heap_log_note_change(heap_log *log, uint32_t id);

/* Adds the heap as it is now, as far as the allowance goes. */
frame_detail heap_log_add(heap_log *log, simulation *sim, const run_position *now);

void heap_log_free(heap_log *log);

#endif
