/* From a request to a block, and back. */
#include "search.h"

#define PLACEMENT_SHIFT 5
#define POOL_SHIFT 8

static zone_placement placement_of(zone_word place)
{
    return (zone_placement)(place % (1U << POOL_SHIFT) >> PLACEMENT_SHIFT);
}

ZONE_COLD void zonekit_furnish(zone_heap *heap, zone_block *block, zone_word span, zone_word head,
                               const zone_request *request)
{
    head |= tag_field(request->tag) | (wants_long_headers(heap) ? FORM_OWNED : 0) |
            zonekit_demand_flag(request);
    if (head & HEAD_DEMAND) {
        zone_demand *const demand = (zone_demand *)block_at(block, span) - 1;
        store(&demand->caps, request->caps);
        store(&demand->place, (zone_word)request->pool << POOL_SHIFT |
                                  (zone_word)request->placement << PLACEMENT_SHIFT |
                                  highest_bit((uint32_t)request->alignment | 1U));
    }
    zonekit_write_block(block, span, head, request->owner);
}

ZONE_COLD zone_request zonekit_request_of(const zone_pool *pool, const zone_block *block)
{
    zone_request request = {.tag = tag_of(block), .owner = owner_of(block)};
    if (head_of(block) & HEAD_DEMAND) {
        const zone_word place = load(&demand_of(block)->place);
        request.caps = (uint32_t)load(&demand_of(block)->caps);
        request.alignment = (size_t)1 << place % (1U << PLACEMENT_SHIFT);
        request.placement = placement_of(place);
        request.pool = place >> POOL_SHIFT;
    } else if (head_of(block) & HEAD_BOUND) {
        request.placement = ZONE_PLACE_REQUIRE;
        request.pool = pool->index;
    }
    return request;
}

ZONE_COLD zone_block *zonekit_claim(const zone_search *search, bool at_top)
{
    const zone_request *const request = search->request;
    zone_block *block = search->gap;
    if (request->alignment > SPAN_UNIT) {
        block = aligned_in_gap(block, (zone_word)request->alignment);
    } else if (WITH_CACHE && at_top) {
        block = zonekit_top_of_gap(search);
    }
    (void)zonekit_take(search->pool, search->gap, block, zonekit_span_for(search->heap, request));
    zonekit_furnish(search->heap, block, load(&block->span_or_owner), 0, request);
    return block;
}

ZONE_COLD bool zonekit_may_keep_reserve(const zone_block *block)
{
    const zone_demand *const demand = demand_of(block);
    if (!(head_of(block) & HEAD_DEMAND)) {
        return (head_of(block) & HEAD_BOUND) != 0;
    }
    return load(&demand->caps) != 0 || placement_of(load(&demand->place)) == ZONE_PLACE_REQUIRE;
}
