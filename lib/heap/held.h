/* Held blocks are freed, but kept whole and out of the bins. They have no tag.
 *
 * Small static blocks are parked in a stack for each size, so that the commonest allocation and
 * free neither split nor merge. The fuller the heap, the fewer may be.
 *
 * Small level blocks are quarantined, so that a stale pointer still reads what it did. */
#ifndef ZONEKIT_LIB_HELD_H
#define ZONEKIT_LIB_HELD_H

#include "heap.h"

#define MAX_PARKED_SPAN ((PARK_CLASSES - 1) * SPAN_UNIT)
#define PARKED_HEAD FORM_PLAIN

/* For a block whose head is PLAIN_STATIC_HEAD. One that follows a free block would keep that
 * from growing. */
ZONE_HOT bool park(zone_heap *heap, zone_block *block)
{
    const zone_word span = load(&block->span_or_owner);
    if (span > MAX_PARKED_SPAN ||
        ((const zone_pool *)pointer_to(heap->park_gauge))->free_bytes < heap->park_floor) {
        return false;
    }
    zone_word *const stack = &block_at(heap->parked, span / (SPAN_UNIT / WORD_BYTES))->head;
    heap->park_floor += heap->park_step;
    store(&block->head, PARKED_HEAD);
    store(payload_of(block), *stack);
    *stack = address_of(payload_of(block));
    return true;
}

/* The payload of a parked block of this many units, which is static again; or NULL. */
ZONE_HOT void *unpark(zone_heap *heap, zone_word units)
{
    zone_word *const payload = pointer_to(heap->parked[units]);
    if (payload != NULL) {
        heap->parked[units] = load(payload);
        heap->park_floor -= heap->park_step;
        set_head(block_of(payload), 0, tag_field(ZONE_TAG_STATIC));
    }
    return payload;
}

/* Holds or releases a block. Leaves its owner to the caller. */
void zonekit_free_block(zone_heap *heap, zone_pool *pool, zone_block *block);

void zonekit_end_quarantine(zone_pool *pool, zone_word bytes_to_keep);

/* Releases the parked blocks, and maybe those in quarantine. False if there was none. */
bool zonekit_release_held(zone_heap *heap, bool quarantined_too);

#endif
