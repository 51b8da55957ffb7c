/* Every record agrees with every other. No address that is read is trusted. */
#include "verify.h"
#include "../heap/bins.h"
#include "../heap/checks.h"

static bool holds_link(const zone_pool *pool, zone_word link)
{
    return (link + sizeof(zone_link)) % SPAN_UNIT == 0 && pool_holds(pool, pointer_to(link));
}

/* A free block's list neighbours point back at it. */
static bool is_listed(const zone_pool *pool, const zone_block *block)
{
    const zone_link *const link = link_before(next_block(block));
    const unsigned bin = bin_of(free_span(block));
    const zone_word slot = load(&link->slot);
    const zone_link *const next = pointer_to(load(&link->next));
    return (pool->filled >> bin & 1U) &&
           (slot == address_of(&pool->bins[bin]) || holds_link(pool, slot)) &&
           load(pointer_to(slot)) == address_of(link) &&
           (next == NULL ||
            (holds_link(pool, address_of(next)) && load(&next->slot) == address_of(link)));
}

static bool is_sound(const zone_heap *heap, const zone_pool *pool, const zone_block *block)
{
    if (!zonekit_has_header(heap, pool, block)) {
        return false;
    }
    if (is_free(block)) {
        return is_listed(pool, block);
    }
    return is_owned(block) ? owner_of(block) != NULL : !is_cache(block);
}

ZONE_COLD zone_status zonekit_verify(zone_heap *heap)
{
    EACH_POOL (pool, heap) {
        EACH_BLOCK (block, pool) {
            if (!is_sound(heap, pool, block)) {
                return zonekit_report(heap, ZONE_CORRUPT, payload_of(block), 0);
            }
        }
    }
#ifdef ZONE_DEBUG
    EACH_POOL (pool, heap) {
        EACH_BLOCK (block, pool) {
            if (tag_of(block) != ZONE_TAG_FREE &&
                !(passes(heap, zonekit_check_guard(block), block) &&
                  passes(heap, zonekit_check_owner(heap, block), block))) {
                return (zone_status)heap->error_status;
            }
        }
    }
#endif
    return ZONE_OK;
}
