/* The allocator under test, with its pools and owner pointers, behind one interface. */
#ifndef ZONEKIT_SIM_HEAP_H
#define ZONEKIT_SIM_HEAP_H

#include "common/meter/meter.h"
#include "trace/event.h"
#include "zonereplay/sim/sim.h"
#include "zonereplay/sim/zone_calls.h"

typedef void eviction_listener(void *context, uint32_t id, const zone_block_info *from,
                               const zone_block_info *to);

typedef struct owner_cell owner_cell;

typedef struct sim_heap {
    sim_allocator allocator;
    const zone_calls *calls;
    zone_heap *zone;          /* NULL for the others, and if no pool can hold its records */
    zone_status init_failure; /* the cause of every refusal in that case */
    struct heap_setup *setup;
    meter *meter;
    uint32_t unbounded_bytes; /* handed out so far, modulo 2^32 */
    ARRAY_OF(owner_cell *) owner_chunks;
    eviction_listener *on_evict;
    void *context;
    uint32_t times_freed[ZONE_TAG_MAX + 1]; /* by heap_free_tags() */
} sim_heap;

/* The heap must not move afterwards. Close it even if this fails. */
bool heap_open(sim_heap *heap, const sim_config *config, sim_policy policy, bool never_move,
               meter *costs, eviction_listener *on_evict, void *context, failure *why);
void heap_close(sim_heap *heap);

/* These two return false, with the cause, if the allocator refuses. */
bool heap_alloc(sim_heap *heap, uint32_t id, const trace_object *object, int tag,
                zone_block_info *block, zone_status *cause);
bool heap_resize(sim_heap *heap, void *payload, uint32_t size, zone_block_info *block,
                 zone_status *cause);

void heap_free(sim_heap *heap, void *payload);
void heap_free_tags(sim_heap *heap, int low, int high);
void heap_upkeep(sim_heap *heap, size_t bytes);
zone_stats heap_stats(sim_heap *heap, size_t pool);

void heap_change_tag_slowly(sim_heap *heap, void *payload, int tag);

/* What every retag takes, with either allocator, is not charged. */
static inline void heap_change_tag(sim_heap *heap, void *payload, int tag)
{
    if (heap->zone == NULL || !zone_use_again(heap->zone, payload, tag)) {
        heap_change_tag_slowly(heap, payload, tag);
    }
}

#endif
