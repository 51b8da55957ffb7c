/* The state of one simulation, shared by the files of this folder and by nobody else. */
#ifndef ZONEKIT_SIM_STATE_H
#define ZONEKIT_SIM_STATE_H

#include "trace/trace.h"
#include "zonereplay/sim/heap.h"

/* What every use and access of an id touches. */
typedef struct slot {
    void *payload; /* NULL unless it is in the heap */
    uint32_t size;
    uint32_t span;
    uint32_t start;       /* of its payload in `pool`, where it lies or last lay */
    uint8_t tag;          /* 0 for an ended block, and for a cached object that is not resident */
    uint8_t pool;         /* or the index of the flash */
    uint8_t charged_pool; /* where it lay at its latest use */
    uint8_t charged_class;
    bool cached;
    bool elsewhere;    /* never in the heap: it lies in flash or outside the zone, or is left out */
    bool drops_writes; /* it is supposed a constant, which start-up need not fill */
    bool was_placed;
    bool purged;       /* it last left the heap by a purge */
    trace_counts rate; /* accesses in each frame */
    uint64_t rate_total;
    uint32_t uses_frame; /* the frame of its latest use, modulo 2^32 */
    uint32_t uses;       /* in that frame */
} slot;

/* The rest of what is known about an id. */
typedef struct slot_detail {
    trace_object object; /* owns its steps */
    uint32_t offset;
    bool was_resized;
    region part;
    uint32_t size_limit;     /* that it is supposed to keep within */
    uint32_t uses_elsewhere; /* of this frame's uses, those that are in `shares` */
    size_t row;              /* in results.objects */
    uint64_t fill_frame;     /* of its latest miss */
    uint64_t settled_frame;  /* the row has its accesses up to this many counted frames */
} slot_detail;

/* The sums of the rates charged to a pool, so that a frame costs only its changes. */
typedef struct pool_rates {
    uint64_t by_kind[ACCESS_KINDS];
    uint64_t by_class[ACCESS_CLASSES];
} pool_rates;

/* Uses that an object had earlier in this frame, in a pool that it has since left. */
typedef struct pool_share {
    uint32_t id;
    uint32_t uses;
    uint8_t pool;
} pool_share;

typedef enum sim_phase {
    PHASE_PLAYING,
    PHASE_ABANDONED, /* this level has failed, and goes on without its blocks */
    PHASE_STUCK,     /* a static block failed too, so no later level can play; only their names are
                        followed */
    PHASE_ENDED
} sim_phase;

struct simulation {
    const sim_scope *scope;
    const sim_config *config;
    const trace_reader *names;
    sim_observer observer;
    results *out;
    sim_heap heap;

    ARRAY_OF(slot) slots;
    ARRAY_OF(slot_detail) details;
    struct outside_state *outside;
    struct supposed_names *supposed;

    sim_phase phase;
    failure_result last_failure;
    uint64_t frame;
    uint64_t fills;       /* loads and rebuilds of cached objects, in the whole run */
    uint64_t visit_frame; /* at which the seats were last given out anew */
    bool in_level;        /* the level of the scope, if it has one */
    bool counting;        /* inside the scope */
    bool has_counted;
    bool has_resumed; /* counting, and no peak has been noted since */
    bool accessed_since_frame;
    activity this_frame;
    uint64_t class_accesses[BOARD_MEMORIES_MAX][ACCESS_CLASSES]; /* of this frame */
    pool_rates rates[BOARD_MEMORIES_MAX];
    ARRAY_OF(pool_share) shares;
    meter meter;
    uint32_t *cache_tags;
    struct line_model *lines;                 /* NULL unless the board has caches */
    uint32_t beyond_pool[BOARD_MEMORIES_MAX]; /* bytes given out by fixed_place() */

    uint64_t pinned_payload;
    uint64_t level_peak; /* payload that results_note_pinned() has heard of in this visit */
    uint64_t pinned_span[BOARD_POOLS_MAX];
    uint64_t used_span[BOARD_POOLS_MAX];
    uint64_t unpinned_span;
    size_t blocks_in_heap;
    size_t sampling_credit;

    struct object_totals *totals; /* NULL unless results.objects is wanted */
    ARRAY_OF(sim_block) listing;
};

/* `scope`, `config`, `names` and `out` must outlive the simulation. */
simulation *simulation_create(const sim_scope *scope, const sim_config *config,
                              const trace_reader *names, bool is_doom, results *out, failure *why);

/* Returns false once it needs no more events. */
bool simulation_play(simulation *sim, const trace_batch *batch);

/* Completes the results. Fails if the trace has no such level or frame as the scope names. */
bool simulation_finish(simulation *sim, failure *why);
void simulation_free(simulation *sim);

eviction_listener simulation_on_evict;

sim_block describe_block(const simulation *sim, uint32_t id);

#endif
