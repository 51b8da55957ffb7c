/* Free blocks, binned by size: exactly below 96 bytes, then two bins to each power of two.
 * A list node is the end address of a block. All of it takes constant time. */
#ifndef ZONEKIT_LIB_BINS_H
#define ZONEKIT_LIB_BINS_H

#include "heap.h"

#define NODE_NEXT(node) ((node)-3 * WORD_BYTES)
#define NODE_SLOT(node) ((node)-2 * WORD_BYTES) /* address of the word that points here */
#define NODE_SPAN(node) ((node)-WORD_BYTES)

/* Blocks of a request's own bin to try before turning to a larger bin. */
#define QUICK_PROBES 3U
#define ALL_PROBES (~0U)

#if defined(__GNUC__) &&                                                                           \
    (defined(__i386__) || defined(__x86_64__) || defined(__riscv_zbb) || defined(__XTENSA__) ||    \
     defined(__aarch64__) ||                                                                       \
     (defined(__ARM_FEATURE_CLZ) && (!defined(__thumb__) || defined(__thumb2__))))
ZONE_HOT unsigned highest_bit(uint32_t value)
{
    return 31U - (unsigned)__builtin_clz(value);
}

ZONE_HOT unsigned lowest_bit(uint32_t value)
{
    return (unsigned)__builtin_ctz(value);
}
#else
/* Without the instruction, the builtin would call a helper in the compiler's library. */
static inline unsigned highest_bit(uint32_t value)
{
    unsigned bit = 0;
    for (unsigned step = 16; step != 0; step >>= 1) {
        if (value >> step) {
            value >>= step;
            bit += step;
        }
    }
    return bit;
}

static inline unsigned lowest_bit(uint32_t value)
{
    return highest_bit(value & (0U - value));
}
#endif

ZONE_HOT unsigned bin_of(zone_word span)
{
    if (span < 96) {
        return (unsigned)(span >> 3) - 2U;
    }
    const unsigned shift = highest_bit((uint32_t)span) - 1U;
    const unsigned bin = 2U * shift + (unsigned)(span >> shift) - 3U;
    return bin < BIN_COUNT ? bin : BIN_COUNT - 1U;
}

/* The head of a list stays the lower of itself and a newcomer. That much address order
 * costs one comparison, and fragments less than any finer binning does. */
ZONE_HOT void bins_push(zone_bins *bins, zone_word node, zone_word span)
{
    const unsigned bin = bin_of(span);
    zone_word slot = address_of(&bins->heads[bin]);
    zone_word next = peek(slot);
    if (next == 0) {
        bins->filled |= (zone_word)1 << bin;
    } else if (next < node) {
        slot = NODE_NEXT(next);
        next = peek(slot);
    }
    poke(NODE_NEXT(node), next);
    poke(NODE_SLOT(node), slot);
    poke(slot, node);
    if (next != 0) {
        poke(NODE_SLOT(next), NODE_NEXT(node));
    }
}

ZONE_HOT void bins_remove(zone_bins *bins, zone_word node)
{
    const zone_word next = peek(NODE_NEXT(node));
    const zone_word slot = peek(NODE_SLOT(node));
    poke(slot, next);
    if (next) {
        poke(NODE_SLOT(next), slot);
    } else if (slot - address_of(bins->heads) < sizeof bins->heads) {
        bins->filled ^= (zone_word)1 << (slot - address_of(bins->heads)) / WORD_BYTES;
    }
}

/* A node of at least `span` bytes, or 0. With ALL_PROBES, 0 means that there is none. */
ZONE_HOT zone_word bins_find(const zone_bins *bins, zone_word span, unsigned probes)
{
    const unsigned bin = bin_of(span);
    for (zone_word node = bins->heads[bin]; node != 0; node = peek(NODE_NEXT(node))) {
        if (peek(NODE_SPAN(node)) >= span) {
            return node;
        }
        if (--probes == 0) {
            break;
        }
    }
    const uint32_t larger = (uint32_t)bins->filled & (~UINT32_C(1) << bin);
    return larger ? bins->heads[lowest_bit(larger)] : 0;
}

/* A block of the highest bin that has one, or 0. */
static inline zone_word bins_widest(const zone_bins *bins)
{
    if (bins->filled == 0) {
        return 0;
    }
    const zone_word node = bins->heads[highest_bit((uint32_t)bins->filled)];
    return node - peek(NODE_SPAN(node));
}

ZONE_HOT void mark_free(zone_word block, zone_word span)
{
    poke(block, span | BLOCK_FREE);
    poke(NODE_SPAN(block + span), span);
}

/* Takes `span` bytes, MIN_SPAN or more, from the front of a free block. Returns the bytes taken:
 * more, if the rest is too small to be a block. */
ZONE_HOT zone_word bins_split(zone_bins *bins, zone_word node, zone_word span)
{
    const zone_word whole = peek(NODE_SPAN(node));
    const zone_word rest = whole - span;
    if (rest < MIN_SPAN) {
        bins_remove(bins, node);
        clear_bits(node, BLOCK_PREV_FREE);
        return whole;
    }
    mark_free(node - rest, rest);
    if ((whole ^ rest) > whole >> 3) { /* otherwise the high bits, and so the bin, stay */
        bins_remove(bins, node);
        bins_push(bins, node, rest);
    }
    return span;
}

ZONE_HOT zone_bins *bins_at(zone_pool *pool, zone_word block)
{
    return block < pool->frontier ? &pool->pinned_bins : &pool->cache_bins;
}

/* Where a block of `span` bytes starts if it takes the top of a free block. */
static inline zone_word top_of_gap(zone_word gap, zone_word span)
{
    const zone_word rest = free_span(gap) - span;
    return rest < MIN_SPAN ? gap : gap + rest;
}

/* The first block in the way of `span` free bytes at `start`, or 0. */
static inline zone_word obstacle(zone_word start, zone_word span)
{
    if (!is_free(start)) {
        return start;
    }
    return free_span(start) < span ? start + free_span(start) : 0;
}

/* Keeps the pool's marks on block boundaries when several blocks become one. */
ZONE_HOT void keep_marks(zone_pool *pool, zone_word block, zone_word span)
{
    if (pool->first_stray - block < span) {
        pool->first_stray = block;
    }
    if (pool->hand - block < span) {
        pool->hand = block;
    }
}

/* Frees a span and merges it with its free neighbours; returns the merged block. Free bytes
 * that touch the frontier go to the cache side. */
ZONE_HOT zone_word release_span(zone_pool *pool, zone_word block, zone_word span)
{
    zone_word end = block + span;
    const zone_word frontier = pool->frontier;
    const zone_word after = peek(end);
    zone_bins *bins = block > frontier ? &pool->cache_bins : &pool->pinned_bins;
    if (peek(block) & BLOCK_PREV_FREE) {
        poke(block, BLOCK_FREE); /* so that a second free is noticed */
        bins_remove(bins, block);
        block -= peek(NODE_SPAN(block));
    }
    if (end >= frontier) {
        bins = &pool->cache_bins;
        pool->frontier = block < frontier ? block : frontier;
    }
    if (after & BLOCK_FREE) {
        end += after - BLOCK_FREE;
        bins_remove(bins, end);
    } else {
        poke(end, after | BLOCK_PREV_FREE);
    }
    mark_free(block, end - block);
    bins_push(bins, end, end - block);
    return block;
}

/* The free block that a pinned span takes without a search: a hole on the pinned side, or else
 * the one at the frontier. 0 if it passes `limit`, or a stray lower down should give way. */
ZONE_HOT zone_word quick_gap(const zone_pool *pool, zone_word span, zone_word limit)
{
    const zone_word node = bins_find(&pool->pinned_bins, span, QUICK_PROBES);
    zone_word gap = pool->frontier;
    if (node != 0) {
        gap = node - peek(NODE_SPAN(node));
    } else if (!is_free(gap) || free_span(gap) < span) {
        return 0;
    }
    if (pool->first_stray < gap && !is_roomy(pool)) {
        return 0;
    }
    return gap + span <= limit ? gap : 0;
}

#endif
