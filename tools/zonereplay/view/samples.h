/* What the pictures need of one replay, gathered as it runs, in memory that does not grow with its
 * length. Frames are counted from 0 at the start of the replay's scope. */
#ifndef ZONEKIT_VIEW_SAMPLES_H
#define ZONEKIT_VIEW_SAMPLES_H

#include "zonereplay/sim/sim.h"
#include "zonereplay/view/heap_history.h"

enum { SAMPLES_MAX = 1024 };

typedef struct pool_sample {
    uint32_t bytes[POOL_USES];
    uint32_t largest_possible;
    float fragmentation;
} pool_sample;

/* Stands for the frames after the previous sample's, up to and including `frame`. */
typedef struct sample {
    uint64_t frame;
    const char *level;
    stall worst; /* of its frames; the low end of a range */
    pool_sample pools[BOARD_POOLS_MAX];
} sample;

/* Start with all zero but the history's budget; a budget of 0 keeps no history. */
typedef struct run_samples {
    const results *run; /* to be set once the replay has ended */
    uint64_t frames;    /* the one that failed included; at least 1 in the end */
    uint64_t origin;    /* the trace's number for frame 0; 0 if the scope has gaps */
    bool has_gaps;
    ARRAY_OF(sample) samples;
    heap_history history;
    ARRAY_OF(const char *) names; /* by id; NULL for those that the history does not use */

    unsigned halvings;
    sample pending;
} run_samples;

/* An observer's on_frame and on_end, whose context is a run_samples. */
void samples_add_frame(void *context, simulation *sim, const frame_record *frame);
void samples_end(void *context, simulation *sim, const frame_record *tail, bool failed);
void samples_free(run_samples *sampled);

/* The first frame that sample `index` stands for. */
uint64_t sample_start(const run_samples *sampled, size_t index);

/* Whether sample `index` is the first of a level, or of a stretch outside every level. */
bool sample_starts_level(const run_samples *sampled, size_t index);

/* The top of an axis for stall, in milliseconds. Loading a level would dwarf the frames of play,
 * so the tallest few samples are cut off. A frame budget that is not far above is included. */
double stall_axis_top(const run_samples *sampled);

/* The frames of the longest run. */
uint64_t longest_of(const run_samples *runs, size_t count);

#endif
