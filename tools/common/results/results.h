/* The results of one run. A replay and a live run fill it alike, and every output renders it.
 * Its size does not depend on the length of the run. Its texts are interned by GLib: each exists
 * once, lasts as long as the program, and can be compared by its address. */
#ifndef ZONEKIT_RESULTS_RESULTS_H
#define ZONEKIT_RESULTS_RESULTS_H

#include "common/results/cost.h"
#include "common/results/gaps.h"
#include "common/results/histogram.h"
#include "common/results/outside.h"
#include "common/results/supposition.h"
#include "common/support/memory.h"
#include "zonekit/zone.h"

enum { WORST_FRAMES_KEPT = 10 };

typedef enum tag_class {
    CLASS_STATIC,
    CLASS_LEVEL,
    CLASS_CACHE,
    TAG_CLASSES,
    CLASS_OUTSIDE = TAG_CLASSES, /* what lies outside the zone has no tag */
    ACCESS_CLASSES
} tag_class;

static inline tag_class class_of_tag(int tag)
{
    return tag >= ZONE_TAG_PURGE_LEVEL ? CLASS_CACHE
           : tag >= ZONE_TAG_LEVEL     ? CLASS_LEVEL
                                       : CLASS_STATIC;
}

static inline bool is_pinned(int tag)
{
    return tag < ZONE_TAG_PURGE_LEVEL;
}

static inline void raise_to(uint64_t *peak, uint64_t value)
{
    if (value > *peak) {
        *peak = value;
    }
}

typedef struct frame_record {
    uint64_t number;   /* from 0 */
    const char *level; /* "" outside every level */
    bool playing;      /* it showed a level being played */
    uint64_t loads, load_bytes, rebuilds, moved_bytes, purges, accesses, slow_accesses;
    uint64_t mapped_accesses;
    misses missed;
    stall_range stall;
} frame_record;

/* All visits to the levels of one name. */
typedef struct level_result {
    const char *name;
    uint64_t first_frame;
    uint64_t frames;
    uint64_t peak_pinned_bytes;
    uint64_t loads, load_bytes;
    double stall_seconds;
    bool failed;
} level_result;

/* Byte figures include block headers. */
typedef struct pool_result {
    uint64_t peak_pinned_bytes;
    uint64_t peak_used_bytes;             /* pinned and cached */
    double worst_fragmentation;           /* of the moments sampled */
    zone_stats last;                      /* at the end of the run, or at the failure */
    uint64_t class_accesses[TAG_CLASSES]; /* replay only; by the tag held when charged */
} pool_result;

typedef struct failure_result {
    uint64_t frame;
    uint64_t size;
    zone_status cause;
    int tag;
    const char *level; /* this and the next two are "" if unknown */
    const char *site;
    const char *name;
    uint64_t pinned_bytes; /* payload, without the request */
    uint64_t grown_from;   /* if it was to resize a block, that block's size; or else 0 */
    uint32_t barred_pools; /* a bit for each pool that the request may not use */
    uint32_t caps;         /* that the request needs */
    int required_pool;     /* its index, or -1 */
    bool is_uncounted;     /* it came before the frames that are counted */
} failure_result;

/* One cached object, or all blocks with one call site and name. A static object's site is its file.
 */
typedef struct object_result {
    const char *site;
    const char *name;
    bool cached;
    uint64_t visit_frame; /* only for seats: the first frame of the visit */
    uint32_t id;          /* likewise */
    uint64_t size;        /* the largest */
    uint64_t allocations, loads, load_bytes;
    uint64_t reloads; /* loads that followed a purge */
    uint64_t rebuilds, moves, moved_bytes;
    bool mapped; /* it lies in flash, and all its accesses are slow ones */
    uint64_t accesses, slow_accesses;
    double line_fills;
    uint64_t peak_pinned_bytes; /* payload, at this row's own peak; outside the zone too */
    uint64_t bytes_at_peak;     /* pinned at the zone's peak */
    uint64_t pinned_frames;     /* that ended while its site had bytes pinned */
    bool was_read;
    bool begins_late; /* some block of it was allocated after the first frame */
    bool is_of_level; /* it has been pinned with a level's tag */
    region part;
    uint8_t usage;       /* of a static object or a lasting block: USAGE_ flags */
    bool has_usage;      /* the trace has those flags, and this: */
    uint64_t used_bytes; /* from its start to the last byte that was ever used */
    stall stall;         /* the low end of a range */
} object_result;

/* How a firmware's static objects compare with the recorded ones. */
typedef struct symbol_match {
    size_t recorded, found;    /* names in the trace, and those of them that the firmware has */
    uint64_t unrecorded_bytes; /* of static data */
    const char *largest_unrecorded; /* or NULL */
    uint64_t largest_unrecorded_bytes;
    const char *pools; /* the arrays that are taken for the zone's pools, or NULL */
} symbol_match;

/* What was run. */
typedef struct run_description {
    const char *source;        /* the trace's path, or the WAD of a live run */
    const char *description;   /* such as "doom1.wad, attract" */
    const char *allocator;     /* "zone", "classic" or "engine" */
    const char *policy;        /* "doom" or "none"; NULL if the allocator takes none */
    const char *hints;         /* path, or NULL */
    const char *scope;         /* such as "level E1M5"; NULL for the whole run */
    const char *elf;           /* the firmware's path, or NULL */
    supposition_list supposed; /* not the results' to free */
    uint64_t upkeep_bytes;     /* 0 if zone_upkeep() is not called */
    uint32_t repeats;          /* times that the levels are played; 0 counts as 1 */
    uint32_t frame_calls;      /* if frames are made up, the calls in each; else 0 */
    uint32_t gaps;             /* a set of history_gap */
    bool has_accesses;         /* false: the cost of slow tiers is unknown */
    bool lacks_lines;          /* the board has caches, but the trace no lines: costs are ranges */
    bool mapped;               /* lumps are used in place, in flash */
    bool incomplete;           /* the capture lost its end, or `gaps` hide blocks */
    bool malloc_in_zone;       /* the C heap shares the zone, as with the adapter */
    bool malloc_only;          /* the program knows no zone: it has no cache, upkeep or display */
    bool never_move;
    bool live;
} run_description;

typedef struct percentiles {
    double p50, p99, max;
} percentiles;

typedef struct results {
    run_description run;
    board board;

    bool fits;         /* no allocation failed; see also run_omission() */
    bool was_sketched; /* rereads were left out, so `fits` is only likely */
    failure_result failure;
    bool ignored_demands; /* the allocator cannot obey a required pool or capability, and met one */
    uint64_t failures_elsewhere; /* levels outside the scope that were abandoned */
    uint64_t refusals;           /* that the recorded program survived */
    uint64_t frames;
    uint64_t peak_pinned_bytes; /* payload */
    uint64_t peak_frame;        /* of that peak; only with `objects` */
    uint64_t headroom_bytes;    /* the least that was ever free or purgeable, over all pools */
    activity total;
    pool_result pools[BOARD_POOLS_MAX];
    outside_use outside;  /* of the whole trace, whatever the scope */
    symbol_match symbols; /* with run.elf */

    /* Set by results_finish(). */
    uint64_t accesses, slow_accesses; /* to the pools */
    uint64_t mapped_accesses, mapped_writes;
    misses missed;
    stall_range stall;
    stall_range flash_stall;                       /* a part of the above */
    percentiles frame_stall_low, frame_stall_high; /* seconds, of the frames of play */

    /* Frames of play are those that showed a level; all frames, if none did. */
    uint64_t played_frames;
    stall_range played_stall;
    uint64_t late_frames; /* frames of play whose stall can pass the board's frame budget */
    frame_record worst_frames[WORST_FRAMES_KEPT + 1]; /* of play, worst first; one is spare */
    size_t worst_frame_count;

    ARRAY_OF(level_result) levels;   /* in order of first visit; the first is "", for no level */
    ARRAY_OF(object_result) objects; /* replay only, on request */

    /* Private. */
    size_t level;
    GHashTable *level_index;
    bool saw_play;
    histogram *low_stalls, *high_stalls;
} results;

/* Filling: results_init(), then the rest as things happen, then results_finish(). */
void results_init(results *out, const board *target, const run_description *run);

/* `name` is "" if what follows belongs to no level. */
void results_enter_level(results *out, const char *name, uint64_t frame);

/* Call when the pinned payload has grown, and after entering a level. */
void results_note_pinned(results *out, uint64_t payload_bytes);

/* Call now and then, and last of all, with the statistics of every pool. */
void results_sample_pools(results *out, const zone_stats *stats);

/* Adds a completed frame. */
frame_record results_add_frame(results *out, uint64_t number, const activity *counts, bool playing);

/* Adds what happened after the last completed frame. After results_fail() it leaves out the
 * accesses, since a trace cannot say which of a frame's came before the failure. */
frame_record results_add_tail(results *out, uint64_t number, const activity *counts);

/* Records the failure in the current level, and keeps the first one's details. The texts
 * may be NULL; `level` then stands for the current one. */
void results_fail(results *out, const failure_result *details);

void results_finish(results *out);

/* Also safe on a zeroed structure. */
void results_free(results *out);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(results, results_free)

/* Frees each, and the array, which may be NULL. */
void results_free_all(results *runs, size_t count);

/* The share of a pool's unpinned bytes that its largest possible allocation cannot have: 0 to 1. */
double fragmentation_of(const zone_stats *stats);

/* Whether the frame's stall can pass the board's frame budget. */
bool frame_is_late(const board *target, const frame_record *frame);

static inline bool fails_to_init(const results *run)
{
    return run->failure.cause == ZONE_NO_POOL && board_is_all_exclusive(&run->board);
}

/* An uncounted failure may also lie between two visits to the chosen level. */
static inline bool fails_before_counting(const results *run)
{
    return run->failure.is_uncounted && run->frames == 0 && run->peak_pinned_bytes == 0;
}

/* Why a run that fits decides nothing: "cut short" or "lacks blocks". NULL if it does decide. */
static inline const char *run_omission(const run_description *run)
{
    return run->gaps & GAPS_THAT_HIDE_BLOCKS ? "lacks blocks"
           : run->incomplete                 ? "cut short"
                                             : NULL;
}

/* Whether every allocation succeeded and the run is complete. */
static inline bool zone_fits(const results *run)
{
    return run->fits && run_omission(&run->run) == NULL;
}

/* Whether every allocation so far succeeded, and the firmware fits. */
bool all_fits(const results *run);

/* EXIT_FITS only if the zone fits, and so does the firmware. */
int results_exit_status(const results *run);

#endif
