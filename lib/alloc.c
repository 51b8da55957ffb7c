/* The public calls that allocate, and their short cut for plain static blocks. */
#include "bins.h"
#include "checks.h"
#include "park.h"

void *zone_alloc_request(zone_heap *heap, const zone_request *request)
{
    zonekit_enter(heap);
    void *const payload = zonekit_allocate(heap, request);
    if (payload != NULL && request->owner != NULL) {
        *request->owner = payload;
    }
    TRACE_CALL(heap, .kind = ZONE_CALL_ALLOC, .block = payload, .request = *request);
    zonekit_leave(heap);
    return payload;
}

void *zone_alloc_aligned(zone_heap *heap, size_t alignment, size_t size, int tag, void **owner)
{
    const zone_request request = {size, tag, owner, alignment, 0, ZONE_PLACE_ANY, 0};
    return zone_alloc_request(heap, &request);
}

#ifdef ZONE_SHORT_CUTS
ZONE_OUT_OF_LINE static void *alloc_generally(zone_heap *heap, size_t size, int tag, void **owner)
{
    return zone_alloc_aligned(heap, 0, size, tag, owner);
}

/* What the general path does first in a heap without cache, hints or lock. */
ZONE_OUT_OF_LINE static void *alloc_unparked(zone_heap *heap, size_t size, zone_word units)
{
    const zone_word span = units * SPAN_UNIT;
    for (zone_pool *pool = heap->has_cache ? NULL : first_pool(heap); pool != NULL;
         pool = slower_pool(pool)) {
        const zone_word block = quick_gap(pool, span, pool->plain_limit);
        if (block != 0) {
            const zone_word taken =
                bins_split(bins_at(pool, block), block + free_span(block), span);
            if (block == pool->frontier) {
                pool->frontier += taken;
            }
            write_small_header(block, taken, PARKABLE_BITS, address_of(pool));
            return payload_of(block);
        }
    }
    return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
}

void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    /* A size of 0 wraps round, and so takes the general path. */
    if (owner != NULL || tag != ZONE_TAG_STATIC || size - 1 >= heap->short_cut_limit) {
        return alloc_generally(heap, size, tag, owner);
    }
    const zone_word units = (zone_word)(size - 1) / SPAN_UNIT + 1 + HEADER_BYTES / SPAN_UNIT;
    if (units < PARK_CLASSES) {
        const zone_word payload = unpark(heap, units);
        if (payload != 0) {
            return pointer_to(payload);
        }
    }
    return alloc_unparked(heap, size, units);
}
#else
void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    return zone_alloc_aligned(heap, 0, size, tag, owner);
}
#endif
