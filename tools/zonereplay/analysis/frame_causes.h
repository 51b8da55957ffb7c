/* The objects behind one frame's stall: what it added to their totals in results.objects. */
#ifndef ZONEKIT_ANALYSIS_FRAME_CAUSES_H
#define ZONEKIT_ANALYSIS_FRAME_CAUSES_H

#include "zonereplay/sim/sim.h"

enum { SLOW_CAUSES_KEPT = 12, NO_OBJECT = -1 };

typedef enum cause_kind {
    CAUSE_FIRST_READ,
    CAUSE_REREAD,
    CAUSE_REBUILD,
    CAUSE_MOVE,
    CAUSE_SLOW, /* it counts line fills if report_uses_cache(), and otherwise accesses */
    CAUSE_KINDS
} cause_kind;

typedef struct frame_cause {
    cause_kind kind;
    int64_t row; /* or NO_OBJECT, for all else of its kind */
    uint64_t count;
    uint64_t bytes;
    double seconds; /* the low end of a range */
} frame_cause;

typedef ARRAY_OF(frame_cause) cause_list;

/* Starts zeroed but for `by_misses`. */
typedef struct cause_finder {
    bool by_misses;
    ARRAY_OF(struct row_before) rows;
    ARRAY_OF(uint32_t) changed;
    cause_list found;
} cause_finder;

/* Call for each on_change of the replay. */
void causes_note_change(cause_finder *finder, uint32_t row);

/* Call at the end of every frame. The list lasts until the next call. CAUSE_SLOW takes a walk over
 * all objects now, and causes_start_afresh() before the frame. */
const cause_list *causes_of_frame(cause_finder *finder, simulation *sim, const frame_record *frame,
                                  bool with_slow);

/* Forgets all that has happened so far. */
void causes_start_afresh(cause_finder *finder, simulation *sim);

void causes_free(cause_finder *finder);

#endif
