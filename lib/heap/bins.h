/* Free blocks, in 32 bins by size. All of it takes constant time. */
#ifndef ZONEKIT_LIB_BINS_H
#define ZONEKIT_LIB_BINS_H

#include "heap.h"

/* The last words of a free block. */
typedef struct zone_link {
    zone_word next;
    zone_word slot; /* the address of the word that points here */
    zone_word span;
} zone_link;

ZONE_STATIC_ASSERT(a_free_block_holds_its_link, WORD_BYTES + sizeof(zone_link) == MIN_SPAN);

ZONE_HOT zone_link *link_before(const void *end)
{
    return (zone_link *)((uintptr_t)end - sizeof(zone_link));
}

ZONE_HOT zone_block *end_of_link(const zone_link *link)
{
    return block_at(link, sizeof *link);
}

ZONE_HOT zone_block *block_of_link(const zone_link *link)
{
    return (zone_block *)((uintptr_t)end_of_link(link) - load(&link->span));
}

/* For each count of a span's leading zeros, how to get its bin: a shift in the low five bits, and
 * what to add above them. */
extern const int16_t zonekit_octaves[28];

ZONE_HOT unsigned bin_of(zone_word span)
{
    const int octave = zonekit_octaves[31U - highest_bit((uint32_t)span)];
    return (unsigned)((int)(span >> (octave & 31)) + (octave >> 5));
}

/* What a search tries first: the head of the span's own bin, or else that of the next. */
ZONE_HOT bool first_choice(const zone_pool *pool, zone_word span, zone_link **link)
{
    const unsigned bin = bin_of(span);
    *link = pointer_to(pool->bins[bin]);
    if (*link != NULL && load(&(*link)->span) >= span) {
        return true;
    }
    const uint32_t larger = (uint32_t)pool->filled & (~UINT32_C(1) << bin);
    if (larger == 0) {
        return false;
    }
    *link = pointer_to(pool->bins[lowest_bit(larger)]);
    return true;
}

/* bins.c. These know nothing of marks. */

/* Takes at least `span` bytes from the front of a free block. Returns a static block's payload. */
void *zonekit_split(zone_pool *pool, zone_link *link, zone_word span);

/* Returns the free block that the span has become part of. */
zone_block *zonekit_merge(zone_pool *pool, zone_block *block, zone_word span);

#endif
