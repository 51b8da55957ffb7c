/* Splitting and merging free blocks, which is most of the cost of a call. */
#include "bins.h"

ZONE_HOT void toggle_bin(zone_pool *pool, zone_word bin)
{
    zone_word *const word = &pool->filled[bin / 32];
    store(word, *word ^ (zone_word)1 << bin % 32);
}

/* The head of a bin stays the lower of itself and a newcomer. That much address order costs one
 * comparison, and fragments less than finer bins do. */
ZONE_HOT void push(zone_pool *pool, zone_link *link, zone_word span)
{
    const unsigned bin = bin_of(span);
    zone_word *slot = &pool->bins[bin];
    zone_link *next = pointer_to(*slot);
    if (next == NULL) {
        toggle_bin(pool, bin);
    } else {
        if (next < link) {
            slot = &next->next;
            next = pointer_to(load(slot));
        }
        if (next != NULL) {
            store(&next->slot, address_of(link));
        }
    }
    store(&link->next, address_of(next));
    store(&link->slot, address_of(slot));
    store(slot, address_of(link));
}

ZONE_HOT void unlink_from_bin(zone_pool *pool, const zone_link *link)
{
    zone_link *const next = pointer_to(load(&link->next));
    zone_word *const slot = pointer_to(load(&link->slot));
    store(slot, address_of(next));
    if (next != NULL) {
        store(&next->slot, address_of(slot));
    } else if (distance(pool->bins, slot) < sizeof pool->bins) {
        toggle_bin(pool, distance(pool->bins, slot) / WORD_BYTES);
    }
}

void *zonekit_split(zone_pool *pool, zone_link *link, zone_word span)
{
    zone_block *const block = block_of_link(link);
    const zone_word whole = load(&link->span);
    const zone_word rest = whole - span;
    ZONE_ASSERT(span >= MIN_SPAN && span <= whole && free_span(block) == whole);
    /* The highest three bits of a span choose its bin. */
    if ((whole ^ rest) > whole >> 3) {
        unlink_from_bin(pool, link);
        if (rest < MIN_SPAN) {
            set_head(end_of_link(link), HEAD_PREV_FREE, 0);
            span = whole;
            goto taken;
        }
        push(pool, link, rest);
    }
    store(&link->span, rest);
    store(&block_at(block, span)->head, rest + HEAD_FREE);
taken:
    pool->free_bytes -= span;
    store(&block->head, PLAIN_STATIC_HEAD);
    store(&block->span_or_owner, span);
    return payload_of(block);
}

zone_block *zonekit_merge(zone_pool *pool, zone_block *block, zone_word span)
{
    zone_block *end = block_at(block, span);
    ZONE_ASSERT(!is_free(block) && !(head_of(end) & HEAD_PREV_FREE));
    pool->free_bytes += span;
    if (head_of(block) & HEAD_PREV_FREE) {
        const zone_link *const below = link_before(block);
        store(&block->head, 0); /* or a stale pointer would still find a header */
        block = block_of_link(below);
        unlink_from_bin(pool, below);
    }
    if (is_free(end)) {
        end = block_at(end, free_span(end));
        unlink_from_bin(pool, link_before(end));
    } else {
        set_head(end, 0, HEAD_PREV_FREE);
    }
    span = distance(block, end);
    store(&block->head, span + HEAD_FREE);
    store(&link_before(end)->span, span);
    push(pool, link_before(end), span);
    return block;
}
