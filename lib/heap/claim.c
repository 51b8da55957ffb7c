/* From a request to a block, and back. */
#include "search.h"

#define PLACEMENT_SHIFT 5
#define POOL_SHIFT 8

ZONE_COLD void zonekit_write_records(zone_block *block, zone_word span, zone_word head,
                                     const zone_request *request)
{
    head |= tag_field(request->tag) | zonekit_demand_flag(request);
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
        request.placement = (zone_placement)(place % (1U << POOL_SHIFT) >> PLACEMENT_SHIFT);
        request.pool = place >> POOL_SHIFT;
    } else if (head_of(block) & HEAD_KEEPS_POOL) {
        request.placement = ZONE_PLACE_REQUIRE;
        request.pool = pool->index;
    }
    return request;
}

ZONE_COLD zone_block *zonekit_claim(const zone_search *search, bool at_top)
{
    const zone_request *const request = search->request;
    zone_block *const block =
        at_top || request->alignment > SPAN_UNIT ? zonekit_spot(search) : search->gap;
    (void)zonekit_take(search->pool, search->gap, block, search->own_span);
    zonekit_write_records(block, load(&block->span_or_owner), header_form(search->heap), request);
    return block;
}
