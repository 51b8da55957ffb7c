/* The bytes of a block.
 *
 *   in use:  | bits | link | payload ...                  |
 *   big:     | bits | span | payload ...           | link |
 *   free:    | span+FREE | ...       | next | slot | span |
 *
 * `link` is the owner of an owned block and the pool of any other, so a block can
 * gain an owner without growing. A free block keeps its list links at its far end:
 * DOOM reads the start of a block just after freeing it, and a block split off the
 * front leaves the links where they are.
 *
 * Addresses are integers, so that ZONE_LAYOUT_32 only has to narrow one type. */
#ifndef ZONEKIT_LIB_BLOCK_H
#define ZONEKIT_LIB_BLOCK_H

#include "zonekit/zone.h"

#ifdef ZONE_LAYOUT_32
typedef uint32_t zone_word;
#else
typedef uintptr_t zone_word;
#endif

#ifdef __GNUC__
#define ZONE_OUT_OF_LINE __attribute__((noinline))
#else
#define ZONE_OUT_OF_LINE
#endif

#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)
#define ZONE_HOT static inline __attribute__((always_inline))
#else
#define ZONE_HOT static inline
#endif

#ifdef ZONE_ASAN
#define ZONE_RECORD_ACCESS static inline __attribute__((no_sanitize_address))
#else
#define ZONE_RECORD_ACCESS static inline
#endif

#define WORD_BYTES ((zone_word)sizeof(zone_word))
#define HEADER_BYTES (2 * WORD_BYTES)
#define SPAN_UNIT ((zone_word)ZONE_ALIGNMENT)
#define MIN_SPAN (4 * WORD_BYTES)

#define BLOCK_FREE 0x01U
#define BLOCK_PREV_FREE 0x02U
#define BLOCK_OWNED 0x04U
#define BLOCK_WATCHED 0x08U /* its pool must hear when it becomes cache */
#define BLOCK_GUARDED 0x10U /* its heap has a lock or a tracer, so no call may take a short cut */
#define BLOCK_FIXED 0x20U   /* allocated with a demand, so never moved */
#define BLOCK_STICKY 0x40U  /* was pinned for long, so may be again */
#define BLOCK_BOUND 0x80U   /* fixed, and its request needed this pool */
#define TAG_SHIFT 8
#define TAG_MASK 0xF00U
#define AGE_SHIFT 12
#define AGE_MASK 0xF000U
#define AGE_MAX 15U
#define UNITS_SHIFT 16
#define FLAGS_MASK ((1U << UNITS_SHIFT) - 1U)
#define MAX_SMALL_SPAN (0xFFFFU * SPAN_UNIT)

static inline zone_word address_of(const void *pointer)
{
    return (zone_word)(uintptr_t)pointer;
}

static inline void *pointer_to(zone_word address)
{
    return (void *)(uintptr_t)address;
}

ZONE_RECORD_ACCESS zone_word peek(zone_word address)
{
    return *(const zone_word *)pointer_to(address);
}

ZONE_RECORD_ACCESS void poke(zone_word address, zone_word value)
{
    *(zone_word *)pointer_to(address) = value;
}

/* The flags, and the tag with the age, are whole bytes of `bits`, as one store is cheaper
 * than a read, a change and a write. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define FLAGS_BYTE (WORD_BYTES - 1)
#define TAG_BYTE (WORD_BYTES - 2)
#else
#define FLAGS_BYTE 0U
#define TAG_BYTE 1U
#endif

ZONE_RECORD_ACCESS uint8_t peek_byte(zone_word address)
{
    return *(const uint8_t *)pointer_to(address);
}

/* Also sets the age to 0. Not for a fixed block, whose pool may refuse byte writes. */
ZONE_RECORD_ACCESS void poke_tag(zone_word block, int tag)
{
    *(uint8_t *)pointer_to(block + TAG_BYTE) = (uint8_t)tag;
}

static inline void set_bits(zone_word block, zone_word bits)
{
    poke(block, peek(block) | bits);
}

static inline void clear_bits(zone_word block, zone_word bits)
{
    poke(block, peek(block) & ~bits);
}

static inline zone_word block_of(const void *payload)
{
    return address_of(payload) - HEADER_BYTES;
}

static inline void *payload_of(zone_word block)
{
    return pointer_to(block + HEADER_BYTES);
}

static inline bool is_free(zone_word block)
{
    return (peek(block) & BLOCK_FREE) != 0;
}

static inline zone_word free_span(zone_word block)
{
    return peek(block) - BLOCK_FREE;
}

static inline zone_word tag_bits(int tag)
{
    return (zone_word)tag << TAG_SHIFT;
}

static inline bool is_valid_tag(int tag)
{
    return (unsigned)tag - 1U < (unsigned)ZONE_TAG_MAX;
}

/* In use, tagged ZONE_TAG_STATIC, and without owner or demand. */
static inline bool is_plain_static(zone_word bits)
{
    return (uint16_t)(bits & ~BLOCK_PREV_FREE) == tag_bits(ZONE_TAG_STATIC);
}

static inline bool is_level_tag(int tag)
{
    return tag >= ZONE_TAG_LEVEL && tag < ZONE_TAG_PURGE_LEVEL;
}

/* ZONE_TAG_FREE also for a block that is freed but held back from the free lists. */
static inline int tag_of(zone_word block)
{
    return is_free(block) ? ZONE_TAG_FREE : (int)((peek(block) & TAG_MASK) >> TAG_SHIFT);
}

static inline bool is_cache(zone_word block)
{
    return tag_of(block) >= ZONE_TAG_PURGE_LEVEL;
}

/* Held blocks count as pinned until they are released. */
static inline bool is_pinned(zone_word block)
{
    return !is_free(block) && (peek(block) & TAG_MASK) < tag_bits(ZONE_TAG_PURGE_LEVEL);
}

static inline bool is_movable(zone_word block)
{
    return is_cache(block) && !(peek(block) & BLOCK_FIXED);
}

static inline unsigned age_of(zone_word block)
{
    return (unsigned)((peek(block) & AGE_MASK) >> AGE_SHIFT);
}

/* Keeps a block out of the cache's reach until zonekit_unpin() is given the result. */
static inline zone_word pin(zone_word block)
{
    const zone_word change = (peek(block) & TAG_MASK) ^ tag_bits(ZONE_TAG_STATIC);
    poke(block, peek(block) ^ change);
    return change;
}

static inline bool is_big(zone_word block)
{
    return peek(block) >> UNITS_SHIFT == 0;
}

/* Cache that has not been retagged since it was first released. It may be dead, or in use
 * through its owner alone, as DOOM's composite textures are. */
static inline bool is_silent(zone_word block)
{
    return (peek(block) & BLOCK_WATCHED) != 0;
}

static inline zone_word span_of(zone_word block)
{
    const zone_word bits = peek(block);
    if (bits & BLOCK_FREE) {
        return bits - BLOCK_FREE;
    }
    return is_big(block) ? peek(block + WORD_BYTES) : (bits >> UNITS_SHIFT) * SPAN_UNIT;
}

/* The free block before this one, or else the block itself. */
static inline zone_word gap_start(zone_word block)
{
    return (peek(block) & BLOCK_PREV_FREE) ? block - peek(block - WORD_BYTES) : block;
}

static inline zone_word link_slot(zone_word block)
{
    return is_big(block) ? block + peek(block + WORD_BYTES) - WORD_BYTES : block + WORD_BYTES;
}

static inline void **owner_of(zone_word block)
{
    return (peek(block) & BLOCK_OWNED) ? (void **)pointer_to(peek(link_slot(block))) : NULL;
}

/* Bytes of a span that are neither header nor link. */
static inline zone_word capacity_of(zone_word span)
{
    return span - HEADER_BYTES - (span > MAX_SMALL_SPAN ? WORD_BYTES : 0);
}

static inline zone_word round_to_unit(zone_word bytes)
{
    return (bytes + SPAN_UNIT - 1) & ~(SPAN_UNIT - 1);
}

ZONE_HOT void write_small_header(zone_word block, zone_word span, zone_word flags, zone_word link)
{
    poke(block, flags | (span / SPAN_UNIT) << UNITS_SHIFT);
    poke(block + WORD_BYTES, link);
}

/* The whole of a retag that needs no word with the heap; false if this one does. */
ZONE_HOT bool retag_quickly(zone_word block, int tag)
{
    const unsigned others = BLOCK_FREE | BLOCK_WATCHED | BLOCK_GUARDED | BLOCK_FIXED;
    if ((peek_byte(block + FLAGS_BYTE) & (BLOCK_OWNED | others)) != BLOCK_OWNED ||
        !is_valid_tag(tag)) {
        return false;
    }
    poke_tag(block, tag);
    return true;
}

#endif
