/* The frames of a run that deserve a closer look, found in memory that does not grow with it. */
#ifndef ZONEKIT_ANALYSIS_NOTABLE_FRAMES_H
#define ZONEKIT_ANALYSIS_NOTABLE_FRAMES_H

#include "zonereplay/sim/sim.h"

enum { LISTED_FRAMES_MAX = 1 << 17, SPIKES_MAX = 512, LEVEL_STARTS_MAX = 4096 };

/* Listing a frame walks the heap, so a heap of more blocks than this has fewer frames listed. */
enum { BLOCKS_WALKED_A_FRAME = 8192 };

typedef enum frame_rank {
    RANK_NONE,
    RANK_LISTED,      /* any; in a long run or large heap, the worst of a few */
    RANK_SPIKE,       /* the one that stalls most in its stretch */
    RANK_LEVEL_START, /* or the first after a level */
    RANK_WORST,       /* among results.worst_frames, the peak of pinned bytes, or the run's end */
    FRAME_RANKS
} frame_rank;

typedef struct ranked_frame {
    uint64_t number;
    double seconds;
    frame_rank rank;
} ranked_frame;

typedef ARRAY_OF(ranked_frame) ranked_frames;

/* Starts zeroed. */
typedef struct notable_frames {
    uint64_t frames;
    unsigned halvings; /* a listed frame stands for 2 to the power of this many */
    ranked_frames listed;
    ranked_frames level_starts;
    frame_record latest;
    uint64_t peak_bytes, peak_frame;
    size_t passed;
} notable_frames;

/* Filling: every frame of a replay, then its finished results. */
void notable_add(notable_frames *notable, const simulation *sim, const frame_record *frame);
void notable_finish(notable_frames *notable, const results *run);

/* Frames must be asked for in their order. */
frame_rank notable_rank(notable_frames *notable, uint64_t number);

void notable_free(notable_frames *notable);

#endif
