/* Hooks for lib/debug: guard bytes for ZONE_DEBUG, and word of which bytes are valid for
 * ZONE_VALGRIND and ZONE_ASAN. In other builds they are empty. */
#ifndef ZONEKIT_LIB_CHECKS_H
#define ZONEKIT_LIB_CHECKS_H

#include "heap.h"

#if defined(ZONE_DEBUG) || defined(ZONE_VALGRIND) || defined(ZONE_ASAN)
#define ZONE_CHECKED

/* The guard bytes, then a word that holds the size requested. */
#define CHECK_BYTES (3 * WORD_BYTES)

zone_word zonekit_payload_size(const zone_block *block);
void zonekit_open_range(const void *start, zone_word size);
void zonekit_close_range(const void *start, zone_word size);
/* Guards a payload of `size` bytes, of which the first `kept` stay as they are marked. */
void zonekit_open_payload(zone_block *block, zone_word kept, zone_word size);
void zonekit_scribble(zone_block *block);
void zonekit_enter_checker(void);
void zonekit_leave_checker(void);
#else
#define CHECK_BYTES 0U
#define zonekit_payload_size(block) zonekit_capacity(block)
#define zonekit_open_range(start, size) ((void)0)
#define zonekit_close_range(start, size) ((void)0)
#define zonekit_open_payload(block, kept, size) ((void)(kept), (void)(size))
#define zonekit_scribble(block) ((void)0)
#define zonekit_enter_checker() ((void)0)
#define zonekit_leave_checker() ((void)0)
#endif

#ifdef ZONE_DEBUG
zone_status zonekit_check_pointer(const zone_pool *pool, const zone_block *block);
zone_status zonekit_check_guard(const zone_block *block);
zone_status zonekit_check_owner(const zone_heap *heap, const zone_block *block);
#else
#define zonekit_check_pointer(pool, block) ZONE_OK
#define zonekit_check_guard(block) ZONE_OK
#define zonekit_check_owner(heap, block) ZONE_OK
#endif

static inline bool passes(zone_heap *heap, zone_status status, const zone_block *block)
{
    return status == ZONE_OK || zonekit_report(heap, status, payload_of(block), 0) == ZONE_OK;
}

/* Stores `payload` in the block's owner, if it has one. */
static inline void tell_owner(zone_heap *heap, const zone_block *block, void *payload)
{
    if (is_owned(block) && passes(heap, zonekit_check_owner(heap, block), block)) {
        *owner_of(block) = payload;
    }
}

#endif
