/* Free blocks, in four bins to each power of two. All of it takes constant time. */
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

ZONE_HOT unsigned bin_of(zone_word span)
{
    const unsigned shift = highest_bit((uint32_t)span) - 2U;
    const unsigned bin = 4U * shift + (unsigned)(span >> shift) - 12U;
    return bin < BIN_COUNT ? bin : BIN_COUNT - 1U;
}

/* The head of the first bin above `bin` that has one, or NULL. */
ZONE_HOT zone_link *link_above(const zone_pool *pool, unsigned bin)
{
    uint32_t upper = (uint32_t)pool->filled[1];
    if (bin < 32) {
        const uint32_t lower = (uint32_t)pool->filled[0] & (~UINT32_C(1) << bin);
        if (lower != 0) {
            return pointer_to(pool->bins[lowest_bit(lower)]);
        }
    } else {
        upper &= ~UINT32_C(1) << (bin - 32);
    }
    return upper != 0 ? pointer_to(pool->bins[32 + lowest_bit(upper)]) : NULL;
}

/* bins.c. These know nothing of marks. */

/* Takes at least `span` bytes from the front of a free block. Returns a static block's payload. */
void *zonekit_split(zone_pool *pool, zone_link *link, zone_word span);

/* Returns the free block that the span has become part of. */
zone_block *zonekit_merge(zone_pool *pool, zone_block *block, zone_word span);

#endif
