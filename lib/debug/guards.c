/* Guard bytes and pointer checks, and what Valgrind and ASan are told. See checks.h. */
#include "../heap/checks.h"

#ifdef ZONE_CHECKED

#ifdef ZONE_VALGRIND
#include <valgrind/memcheck.h>
#endif
#ifdef ZONE_ASAN
#include <sanitizer/asan_interface.h>
#endif

#define GUARD_WORD (WORD_MAX / 0xFFU * 0xFDU)
#define DEAD_WORD (WORD_MAX / 0xFFU * 0xDDU)

static zone_word *size_slot(const zone_block *block)
{
    return word_before(block_at(payload_of(block), zonekit_capacity(block)), 1);
}

zone_word zonekit_payload_size(const zone_block *block)
{
    /* An overrun may have reached the slot. */
    return lesser(load(size_slot(block)), zonekit_capacity(block) - CHECK_BYTES);
}

void zonekit_open_range(const void *start, zone_word size)
{
#ifdef ZONE_VALGRIND
    (void)VALGRIND_MAKE_MEM_UNDEFINED(start, size);
#endif
#ifdef ZONE_ASAN
    __asan_unpoison_memory_region(start, size);
#endif
    (void)start;
    (void)size;
}

void zonekit_close_range(const void *start, zone_word size)
{
#ifdef ZONE_VALGRIND
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, size);
#endif
#ifdef ZONE_ASAN
    __asan_poison_memory_region(start, size);
#endif
    (void)start;
    (void)size;
}

/* The word in which the guard of a payload starts. */
static zone_word *first_guard_word(const zone_block *block, zone_word size)
{
    return (zone_word *)payload_of(block) + size / WORD_BYTES;
}

/* The bits of that word which are guard. */
static zone_word first_guard_bits(zone_word size)
{
    const zone_word payload_bits = size % WORD_BYTES * 8;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return WORD_MAX >> payload_bits;
#else
    return WORD_MAX << payload_bits;
#endif
}

void zonekit_open_payload(zone_block *block, zone_word kept, zone_word size)
{
    const zone_block *const guard = block_at(payload_of(block), size);
    zonekit_open_range(block_at(payload_of(block), kept), size - kept);
    zone_word bits = first_guard_bits(size);
    for (zone_word *word = first_guard_word(block, size); word != size_slot(block); ++word) {
        store(word, (load(word) & ~bits) | (GUARD_WORD & bits));
        bits = WORD_MAX;
    }
    store(size_slot(block), size);
    zonekit_close_range(block, HEADER_BYTES);
    zonekit_close_range(guard, distance(guard, next_block(block)));
}

void zonekit_scribble(zone_block *block)
{
    for (zone_word *word = payload_of(block); word != size_slot(block); ++word) {
        store(word, DEAD_WORD);
    }
}

/* Valgrind has no way to exempt the library's own reads of its records but this. */
void zonekit_enter_checker(void)
{
#ifdef ZONE_VALGRIND
    VALGRIND_DISABLE_ERROR_REPORTING;
#endif
}

void zonekit_leave_checker(void)
{
#ifdef ZONE_VALGRIND
    VALGRIND_ENABLE_ERROR_REPORTING;
#endif
}

#endif

#ifdef ZONE_DEBUG

static const zone_block *block_around(const zone_pool *pool, const void *address)
{
    const zone_block *block = first_block(pool);
    /* A span of 0 is damage, which zone_check() reports. */
    while (zonekit_span(block) != 0 && zonekit_span(block) <= distance(block, address)) {
        block = next_block(block);
    }
    return block;
}

zone_status zonekit_check_pointer(const zone_pool *pool, const zone_block *block)
{
    const zone_block *const found = block_around(pool, block);
    if (tag_of(found) == ZONE_TAG_FREE) {
        return ZONE_DOUBLE_FREE;
    }
    return found == block ? zonekit_check_guard(block) : ZONE_BAD_POINTER;
}

zone_status zonekit_check_guard(const zone_block *block)
{
    if (zonekit_capacity(block) - CHECK_BYTES > zonekit_span(block)) {
        return ZONE_CORRUPT;
    }
    const zone_word size = zonekit_payload_size(block);
    zone_word bits = first_guard_bits(size);
    for (const zone_word *word = first_guard_word(block, size); word != size_slot(block); ++word) {
        if ((load(word) ^ GUARD_WORD) & bits) {
            return ZONE_OVERRUN;
        }
        bits = WORD_MAX;
    }
    return load(size_slot(block)) == size ? ZONE_OK : ZONE_OVERRUN;
}

zone_status zonekit_check_owner(const zone_heap *heap, const zone_block *block)
{
    const void *const owner = (const void *)owner_of(block);
    const zone_pool *const pool = zonekit_pool_of(heap, owner);
    if (pool == NULL) {
        return ZONE_OK;
    }
    const int tag = tag_of(block_around(pool, owner));
    return tag == ZONE_TAG_FREE || is_cache_tag(tag) ? ZONE_STALE_OWNER : ZONE_OK;
}

#endif
