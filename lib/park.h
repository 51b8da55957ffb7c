/* Parked blocks: small static blocks that are freed but left whole, in a stack for each
 * size, so that the commonest allocation and free neither split nor merge. */
#ifndef ZONEKIT_LIB_PARK_H
#define ZONEKIT_LIB_PARK_H

#include "heap.h"

#define PARKABLE_BITS ((zone_word)ZONE_TAG_STATIC << TAG_SHIFT)
#define PARK_CLASS_BITS ((zone_word)(PARK_CLASSES - 1) << UNITS_SHIFT)

/* False if the block is not small, static and without owner or demand, or its stack is full.
 * False too if it follows a free block, which it would keep from growing. */
ZONE_HOT bool park(zone_heap *heap, zone_word block, zone_word guarded)
{
    const zone_word bits = peek(block);
    if ((bits & ~PARK_CLASS_BITS) != (PARKABLE_BITS | guarded)) {
        return false;
    }
    const zone_word units = bits >> UNITS_SHIFT;
    const unsigned room = heap->park_room[units];
    if (room == 0) {
        return false;
    }
    heap->park_room[units] = (uint8_t)(room - 1);
    poke(block + HEADER_BYTES, heap->parked[units]);
    heap->parked[units] = block + HEADER_BYTES;
    poke_tag(block, ZONE_TAG_FREE);
    return true;
}

/* The payload of a parked block of this many units, static again; or 0. */
ZONE_HOT zone_word unpark(zone_heap *heap, zone_word units)
{
    const zone_word payload = heap->parked[units];
    if (payload != 0) {
        poke_tag(payload - HEADER_BYTES, ZONE_TAG_STATIC);
        heap->parked[units] = peek(payload);
        ++heap->park_room[units];
    }
    return payload;
}

#endif
