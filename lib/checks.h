/* What the checking builds add around a payload: guard bytes for ZONE_DEBUG, and word of
 * which bytes are valid for ZONE_VALGRIND and ZONE_ASAN. In other builds it is all empty. */
#ifndef ZONEKIT_LIB_CHECKS_H
#define ZONEKIT_LIB_CHECKS_H

#include "heap.h"

#if defined(ZONE_DEBUG_PURGE) && !defined(ZONE_DEBUG)
#define ZONE_DEBUG
#endif

#if defined(ZONE_DEBUG) || defined(ZONE_VALGRIND) || defined(ZONE_ASAN)
#define ZONE_CHECKED

/* The guard bytes, then a word that holds the size requested. */
#define CHECK_BYTES (3 * WORD_BYTES)

zone_word zonekit_payload_size(zone_word block);
void zonekit_open_pool(zone_word base, zone_word size);
void zonekit_close_range(zone_word start, zone_word size);
/* The first `kept` bytes stay as they are marked. */
void zonekit_open_payload(zone_word block, zone_word kept, zone_word size);
void zonekit_close_payload(zone_word block, bool scribble);
/* Copies raw blocks, whatever their bytes are marked as. Seal each block afterwards. */
void zonekit_copy_raw(zone_word to, zone_word from, zone_word size);
void zonekit_seal_payload(zone_word block, zone_word size);
void zonekit_enter_checker(void);
void zonekit_leave_checker(void);
#else
#define CHECK_BYTES 0U
#define zonekit_payload_size(block) capacity_of(span_of(block))
#define zonekit_open_pool(base, size) ((void)0)
#define zonekit_close_range(start, size) ((void)0)
#define zonekit_open_payload(block, kept, size) ((void)(kept))
#define zonekit_close_payload(block, scribble) ((void)0)
#define zonekit_copy_raw(to, from, size) ((void)memmove(pointer_to(to), pointer_to(from), size))
#define zonekit_seal_payload(block, size) ((void)0)
#define zonekit_enter_checker() ((void)0)
#define zonekit_leave_checker() ((void)0)
#endif

#ifdef ZONE_DEBUG
zone_status zonekit_check_pointer(const zone_pool *pool, zone_word block);
zone_status zonekit_check_guard(zone_word block);
zone_status zonekit_check_owner(const zone_heap *heap, zone_word block);
#else
#define zonekit_check_pointer(pool, block) ZONE_OK
#define zonekit_check_guard(block) ZONE_OK
#define zonekit_check_owner(heap, block) ZONE_OK
#endif

static inline void report_overrun(zone_heap *heap, zone_word block)
{
    const zone_status status = zonekit_check_guard(block);
    if (status != ZONE_OK) {
        zonekit_report(heap, status, payload_of(block), 0);
    }
}

/* Stores `payload` in the owner of an owned block. */
static inline void tell_owner(zone_heap *heap, zone_word block, void *payload)
{
    const zone_status status = zonekit_check_owner(heap, block);
    if (status != ZONE_OK) {
        zonekit_report(heap, status, payload_of(block), 0);
    } else {
        *(void **)pointer_to(peek(link_slot(block))) = payload;
    }
}

/* Short cuts repeat the general path's decisions in fewer instructions, at a cost in code. */
#if !defined(ZONE_CHECKED) && !defined(__OPTIMIZE_SIZE__)
#define ZONE_SHORT_CUTS
#endif

/* The span that holds `size` bytes, which must be below MAX_POOL_BYTES. */
static inline zone_word span_for(size_t size)
{
    const zone_word bytes = (zone_word)size + CHECK_BYTES + HEADER_BYTES;
    const zone_word span = round_to_unit(bytes > MAX_SMALL_SPAN ? bytes + WORD_BYTES : bytes);
    return span < MIN_SPAN ? MIN_SPAN : span;
}

/* The span that holds a request wherever it starts. */
static inline zone_word padded_span(const zone_request *request)
{
    const zone_word padding =
        request->alignment > SPAN_UNIT ? (zone_word)request->alignment + MIN_SPAN : 0;
    return span_for(request->size) + padding;
}

#endif
