/* Replays a trace on the real allocators. */
#ifndef ZONEKIT_SIM_SIM_H
#define ZONEKIT_SIM_SIM_H

#include "common/results/results.h"
#include "zonereplay/sim/image.h"

typedef enum sim_allocator {
    SIM_ZONE,
    SIM_CLASSIC,
    SIM_UNBOUNDED /* never purges or fails, and ignores the pools: it finds the floor */
} sim_allocator;

typedef enum sim_policy {
    SIM_POLICY_OF_TRACE, /* DOOM's for its traces, and none for others */
    SIM_POLICY_DOOM,
    SIM_POLICY_NONE
} sim_policy;

/* The part of a trace that is played and counted. Zero stands for all of it, once. */
typedef struct sim_scope {
    const char *trace;
    uint32_t repeats; /* times that everything from the first level on is played */
    /* Counts this level only. A failure in another level abandons that level, not the run. */
    const char *level;
    /* Counts `frame_count` frames, or all, from `first_frame`. An earlier failure still fails. */
    uint64_t first_frame;
    uint64_t frame_count;
    /* An earlier replay has read all of the trace, so one that stops early need not look for
     * damage. */
    bool is_checked;
} sim_scope;

static inline bool sim_scope_is_whole(const sim_scope *scope)
{
    return scope->level == NULL && scope->first_frame == 0 && scope->frame_count == 0 &&
           scope->repeats <= 1;
}

typedef struct simulation simulation;

/* A block that is in the heap. */
typedef struct sim_block {
    uint32_t id;
    uint32_t site; /* name ids, for sim_name() */
    uint32_t name;
    uint32_t row;  /* in results.objects, if those are wanted */
    uint32_t size; /* as requested */
    uint32_t offset;
    uint32_t span;
    uint8_t pool;
    uint8_t tag;
    bool cached; /* a cached object, whatever its tag is now */
    bool owned;
    bool was_resized;
    /* What it cost in the latest frame, without loading and rebuilding: its accesses or, if
     * board_has_caches(), its misses. For a block in no cached pool those are its lines. */
    double heat;
} sim_block;

/* Every callback is optional, runs on the simulation's thread, and hears only of what happens
 * inside the scope, but for on_change. on_frame, on_leave and on_end may call the sim_ queries
 * below; on_place, sim_name(). */
typedef struct sim_observer {
    void *context;
    void (*on_frame)(void *context, simulation *sim, const frame_record *frame);
    /* Once, last: at the failure, with the heap as it left it, or at the end of the scope.
     * `tail` is what happened since the last frame. */
    void (*on_end)(void *context, simulation *sim, const frame_record *tail, bool failed);
    /* The scope is left, perhaps for a while. What happened since the last frame is in no frame. */
    void (*on_leave)(void *context, simulation *sim);
    void (*on_place)(void *context, simulation *sim, const sim_block *block);
    /* The id enters the heap, leaves it, moves or gets another tag. `row` is as in sim_block. */
    void (*on_change)(void *context, uint32_t id, uint32_t row);
} sim_observer;

/* A seat holds the blocks of one id and size during one visit to a level; those never overlap in
 * time. results.objects then has a row for each seat, in the same order under any table. */
typedef struct sim_seating {
    const uint8_t *pool_of_row;
    size_t count;
    size_t other_pool; /* for later rows */
} sim_seating;

/* How the program is supposed to differ from the one that was recorded. Zero for not at all. */
typedef struct sim_variant {
    bool mapped;         /* every cached object that is loaded is used in place instead, in flash */
    bool malloc_in_zone; /* malloc() takes its blocks from the zone */
    supposition_list supposed;
    const firmware_image *image; /* gives the sizes and places of code and static objects */
    uint64_t heap_limit;         /* as in outside_use */
} sim_variant;

typedef struct sim_config {
    board board;
    sim_allocator allocator;
    sim_policy policy;
    const zone_hint *hints;
    size_t hint_count;
    const char *hints_path; /* only for reports */
    uint64_t upkeep_bytes;  /* SIM_ZONE only; 0 for no call */
    sim_variant variant;
    bool skip_accesses; /* faster, if the cost of slow memory does not matter */
    /* With skip_accesses, and faster still: no cost is modelled. The results have the verdict, the
     * failure, the failed levels and the number of frames. */
    bool fit_only;
    bool want_objects; /* fills results.objects */
    bool want_extent;  /* the C heap lies in no RAM, and results.outside has its heap_extent */
    bool keep_going;   /* a failure abandons its level, not the run: see level_result.failed */
    const sim_seating *seating; /* SIM_UNBOUNDED with want_objects only: where blocks lie */
    const sim_observer *observer;
    /* If not 0, a fit_only replay is a sketch after this many loads and rebuilds: it
     * fills no object again within SKETCH_FRAMES frames. That is quick where the game would reread
     * without pause, and seldom changes the verdict. See results.was_sketched. */
    uint64_t exact_fills;
} sim_config;

enum { SKETCH_FRAMES = 32 };

/* Runs `count` configurations on all cores, decoding the trace once for several. Fills `out[i]`
 * for `configs[i]`; release each with results_free(). On failure, nothing needs releasing.
 * A workload that does not fit is a result, not a failure. Several threads may call it at once,
 * but no observer. */
bool sim_run(const sim_scope *scope, const sim_config *configs, size_t count, results *out,
             failure *why);

/* "zone", "classic" or "unbounded". */
const char *sim_allocator_name(sim_allocator allocator);

/* "doom" or "none"; NULL for SIM_POLICY_OF_TRACE. */
const char *sim_policy_name(sim_policy policy);

/* Sets the allocator, hints and upkeep of `run` to those of `config`, and drops what does not apply
 * to that allocator. */
void sim_describe_allocator(const sim_config *config, run_description *run);

/* The results so far; totals are not yet finished. */
const results *sim_results(const simulation *sim);

/* "" for 0. Interned, as the texts of results are. */
const char *sim_name(const simulation *sim, uint32_t name);

/* How often zone_free_tags() has covered the tag. on_place may call it too. */
uint32_t sim_times_freed(const simulation *sim, int tag);

/* Brings the accesses and slow-tier stall of results.objects up to date, by walking every id. */
void sim_settle_objects(simulation *sim);

/* False if the id is not in the heap. */
bool sim_find_block(const simulation *sim, uint32_t id, sim_block *block);

/* Of those that are in the heap now. */
size_t sim_block_count(const simulation *sim);

/* Walks the pool. */
zone_stats sim_pool_stats(simulation *sim, size_t pool);

/* Every block, by pool and then by offset; the gaps between them are free or control data.
 * Valid until the callback returns. */
const sim_block *sim_blocks(simulation *sim, size_t *count);

/* The same blocks by id, which is much faster. */
const sim_block *sim_blocks_by_id(simulation *sim, size_t *count);

#endif
