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

ZONE_OUT_OF_LINE static void *alloc_in_any_pool(zone_heap *heap, size_t size, zone_word span)
{
    for (zone_pool *pool = first_pool(heap); pool != NULL; pool = slower_pool(pool)) {
        const zone_word block = quick_gap(pool, span, pool->plain_limit);
        if (block != 0) {
            span = bins_split(bins_at(pool, block), block + free_span(block), span);
            if (block == pool->frontier) {
                pool->frontier += span;
            }
            write_small_header(block, span, PARKABLE_BITS, address_of(pool));
            return payload_of(block);
        }
    }
    return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
}

/* What the general path does first in a heap without cache, hints or lock. */
ZONE_OUT_OF_LINE static void *alloc_unparked(zone_heap *heap, size_t size)
{
    if (size - 1 >= heap->short_cut_limit || heap->has_cache) {
        return alloc_generally(heap, size, ZONE_TAG_STATIC, NULL);
    }
    const zone_word span = round_to_unit((zone_word)size + HEADER_BYTES);
    zone_pool *pool = first_pool(heap);
    const zone_word node = bins_find(&pool->pinned_bins, span, QUICK_PROBES);
    if (node != 0 && node <= pool->plain_limit) {
        const zone_word block = node - peek(NODE_SPAN(node));
        write_small_header(block, bins_split(&pool->pinned_bins, node, span), PARKABLE_BITS,
                           address_of(pool));
        return payload_of(block);
    }
    return alloc_in_any_pool(heap, size, span);
}

void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    if (owner != NULL || tag != ZONE_TAG_STATIC) {
        return alloc_generally(heap, size, tag, owner);
    }
    /* A size of 0 wraps round, and so takes the general path. */
    if (size - 1 < heap->park_limit) {
        const zone_word payload = unpark(heap, (zone_word)(size - 1) / SPAN_UNIT + 2);
        if (payload != 0) {
            return pointer_to(payload);
        }
    }
    return alloc_unparked(heap, size);
}
#else
void *zone_alloc(zone_heap *heap, size_t size, int tag, void **owner)
{
    return zone_alloc_aligned(heap, 0, size, tag, owner);
}
#endif
