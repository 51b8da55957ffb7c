/* Resizing: in place if the block or the free block after it has the room, else by copying. */
#include "bins.h"
#include "checks.h"

static bool resize_in_place(zone_pool *pool, zone_word block, const zone_request *request)
{
    const zone_word wanted = span_for(request->size);
    const zone_word link = peek(link_slot(block));
    const zone_word kept = zonekit_payload_size(block);
    zone_word span = span_of(block);
    const zone_word next = block + span;
    if (wanted > span) {
        const zone_word limit = hard_limit(pool, request);
        if (!is_free(next) || free_span(next) < wanted - span || block + wanted > limit) {
            return false;
        }
        span += zonekit_take(pool, next, next, free_span(next));
        keep_marks(pool, block, span);
        if (pool->frontier == next) {
            pool->frontier = block + span;
        }
    }
    const zone_word rest = span - wanted < MIN_SPAN ? 0 : span - wanted;
    zonekit_close_range(block + span - rest, rest);
    zonekit_write_header(block, span - rest, peek(block), link);
    if (rest != 0) {
        poke(block + wanted, 0);
        zonekit_release(pool, block + wanted, rest);
    }
    zonekit_open_payload(block, kept, (zone_word)request->size);
    return true;
}

static void *resize_by_copying(zone_heap *heap, zone_pool *pool, zone_word block,
                               const zone_request *request)
{
    /* Pinned meanwhile, so that making room cannot purge it. */
    const zone_word pinning = pin(block);
    void *const payload = zonekit_allocate(heap, request);
    zonekit_unpin(pool, block, pinning);
    if (payload != NULL) {
        const size_t kept = zonekit_payload_size(block);
        memcpy(payload, payload_of(block), kept < request->size ? kept : request->size);
        zonekit_free_block(heap, pool, block);
        if (request->owner != NULL) {
            *request->owner = payload;
        }
    }
    return payload;
}

void *zone_realloc(zone_heap *heap, void *block, size_t size)
{
    if (block == NULL) {
        return zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
    }
    zonekit_enter(heap);
    void *payload = NULL;
    zone_pool *const pool = zonekit_accept(heap, block);
    if (pool != NULL) {
        const zone_word old = block_of(block);
        const zone_request request = {
            .size = size,
            .tag = tag_of(old),
            .owner = owner_of(old),
            .placement = (peek(old) & BLOCK_BOUND) ? ZONE_PLACE_REQUIRE : ZONE_PLACE_ANY,
            .pool = pool->index,
        };
        payload = size < MAX_POOL_BYTES && resize_in_place(pool, old, &request)
                      ? block
                      : resize_by_copying(heap, pool, old, &request);
        TRACE_CALL(heap, .kind = ZONE_CALL_REALLOC, .block = payload, .previous = block,
                   .request = request);
    }
    zonekit_leave(heap);
    return payload;
}
