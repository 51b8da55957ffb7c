/* Keeps a page small: spreads a number of entries evenly over a run. A quiet run gets every frame's
 * details, and a busy one those of some frames, the notable ones first. */
#ifndef ZONEKIT_PAGE_ALLOWANCE_H
#define ZONEKIT_PAGE_ALLOWANCE_H

#include <math.h>

#include "zonereplay/analysis/notable_frames.h"

enum { ENTRIES_MIN = 80000, ENTRIES_PER_FRAME = 6, ENTRIES_MAX = 500000 };

typedef struct run_position {
    int64_t row; /* in the table of frames */
    frame_rank rank;
    uint64_t frames_done, frames;
} run_position;

/* Whether a table with so many entries may take those of this frame. */
static inline bool allowance_covers(const run_position *now, size_t entries)
{
    static const double head_starts[FRAME_RANKS] = {[RANK_LISTED] = 0.25,
                                                    [RANK_SPIKE] = 0.4,
                                                    [RANK_LEVEL_START] = 0.7,
                                                    [RANK_WORST] = INFINITY};
    const double all = fmin(ENTRIES_MIN + ENTRIES_PER_FRAME * (double)now->frames, ENTRIES_MAX);
    const double progress = (double)now->frames_done / (double)MAX(now->frames, 1);
    return (double)entries <= all * (head_starts[now->rank] + 0.75 * progress);
}

/* How much of a frame's heap, or of its causes, a page has. */
typedef enum frame_detail {
    DETAIL_NONE,
    DETAIL_BLOCKS,
    DETAIL_ACCESSES /* also the blocks' heat, or their stall in slow RAM */
} frame_detail;

#endif
