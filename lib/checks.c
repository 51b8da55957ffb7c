/* Guard bytes and pointer checks, and what Valgrind and ASan are told. See checks.h. */
#include "checks.h"

#ifdef ZONE_CHECKED

#ifdef ZONE_VALGRIND
#include <valgrind/memcheck.h>
#endif
#ifdef ZONE_ASAN
#include <sanitizer/asan_interface.h>
#endif

#define GUARD_BYTE 0xFD
#define DEAD_BYTE 0xDD

static zone_word size_slot(zone_word block)
{
    return block + HEADER_BYTES + capacity_of(span_of(block)) - WORD_BYTES;
}

zone_word zonekit_payload_size(zone_word block)
{
    const zone_word most = capacity_of(span_of(block)) - CHECK_BYTES;
    const zone_word size = peek(size_slot(block));
    return size < most ? size : most; /* an overrun may have reached the slot */
}

static void open_range(zone_word start, zone_word size)
{
#ifdef ZONE_VALGRIND
    (void)VALGRIND_MAKE_MEM_UNDEFINED(pointer_to(start), size);
#endif
#ifdef ZONE_ASAN
    __asan_unpoison_memory_region(pointer_to(start), size);
#endif
    (void)start;
    (void)size;
}

void zonekit_open_pool(zone_word base, zone_word size)
{
    open_range(base, size);
}

void zonekit_close_range(zone_word start, zone_word size)
{
#ifdef ZONE_VALGRIND
    (void)VALGRIND_MAKE_MEM_NOACCESS(pointer_to(start), size);
#endif
#ifdef ZONE_ASAN
    __asan_poison_memory_region(pointer_to(start), size);
#endif
    (void)start;
    (void)size;
}

void zonekit_seal_payload(zone_word block, zone_word size)
{
    const zone_word guard = block + HEADER_BYTES + size;
    open_range(guard, size_slot(block) - guard);
    memset(pointer_to(guard), GUARD_BYTE, size_slot(block) - guard);
    poke(size_slot(block), size);
    zonekit_close_range(block, HEADER_BYTES);
    zonekit_close_range(guard, block + span_of(block) - guard);
}

void zonekit_open_payload(zone_word block, zone_word kept, zone_word size)
{
    if (size > kept) {
        open_range(block + HEADER_BYTES + kept, size - kept);
    }
    zonekit_seal_payload(block, size);
}

void zonekit_close_payload(zone_word block, bool scribble)
{
    if (scribble) {
        memset(payload_of(block), DEAD_BYTE, zonekit_payload_size(block));
    }
    zonekit_close_range(block, span_of(block));
}

void zonekit_copy_raw(zone_word to, zone_word from, zone_word size)
{
#ifdef ZONE_VALGRIND
    /* Unlike open_range(), these keep what Valgrind knows to be initialised. */
    for (zone_word offset = 0; offset < size; ++offset) {
        char ignored;
        if (VALGRIND_GET_VBITS(pointer_to(from + offset), &ignored, 1) == 3) {
            (void)VALGRIND_MAKE_MEM_DEFINED(pointer_to(from + offset), 1);
        }
        if (to + offset - from >= size) {
            (void)VALGRIND_MAKE_MEM_UNDEFINED(pointer_to(to + offset), 1);
        }
    }
#else
    open_range(from, size);
    open_range(to, size);
#endif
    memmove(pointer_to(to), pointer_to(from), size);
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

static zone_word block_around(const zone_pool *pool, zone_word address)
{
    zone_word block = pool->start;
    /* A span of 0 is damage, which zone_check() reports. */
    while (span_of(block) != 0 && span_of(block) <= address - block) {
        block += span_of(block);
    }
    return block;
}

zone_status zonekit_check_pointer(const zone_pool *pool, zone_word block)
{
    const zone_word found = block_around(pool, block);
    if (tag_of(found) == ZONE_TAG_FREE) {
        return ZONE_DOUBLE_FREE;
    }
    return found == block ? zonekit_check_guard(block) : ZONE_BAD_POINTER;
}

zone_status zonekit_check_guard(zone_word block)
{
    const zone_word size = zonekit_payload_size(block);
    for (zone_word at = block + HEADER_BYTES + size; at < size_slot(block); ++at) {
        if (peek_byte(at) != GUARD_BYTE) {
            return ZONE_OVERRUN;
        }
    }
    return peek(size_slot(block)) == size ? ZONE_OK : ZONE_OVERRUN;
}

zone_status zonekit_check_owner(const zone_heap *heap, zone_word block)
{
    const zone_word owner = address_of(owner_of(block));
    const zone_pool *const pool = zonekit_pool_of(heap, owner);
    if (pool == NULL) {
        return ZONE_OK;
    }
    const int tag = tag_of(block_around(pool, owner));
    return tag == ZONE_TAG_FREE || tag >= ZONE_TAG_PURGE_LEVEL ? ZONE_STALE_OWNER : ZONE_OK;
}

#endif
