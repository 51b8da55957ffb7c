/* zone_check(): every record agrees with every other. It trusts no address that it reads. */
#include "bins.h"
#include "checks.h"

static bool holds_node(const zone_pool *pool, zone_word node)
{
    return node % SPAN_UNIT == 0 && pool_holds(pool, node - MIN_SPAN);
}

/* A free block's list neighbours point back at it. */
static bool is_listed(zone_pool *pool, zone_word block, zone_word node)
{
    const zone_bins *const bins = bins_at(pool, block);
    const unsigned bin = bin_of(node - block);
    const zone_word slot = peek(NODE_SLOT(node));
    const zone_word next = peek(NODE_NEXT(node));
    return peek(NODE_SPAN(node)) == node - block && (bins->filled >> bin & 1U) &&
           (slot == address_of(&bins->heads[bin]) || holds_node(pool, slot + 3 * WORD_BYTES)) &&
           peek(slot) == node &&
           (next == 0 || (holds_node(pool, next) && peek(NODE_SLOT(next)) == NODE_NEXT(node)));
}

static bool is_sound(zone_pool *pool, zone_word block, zone_word end)
{
    const bool next_knows_free = (peek(end) & BLOCK_PREV_FREE) != 0;
    if (is_free(block)) {
        return next_knows_free && !is_free(end) && is_listed(pool, block, end);
    }
    if (next_knows_free) {
        return false;
    }
    const zone_word link = peek(link_slot(block));
    if (peek(block) & BLOCK_OWNED) {
        return link != 0;
    }
    return !is_cache(block) && (link == address_of(pool) || tag_of(block) == ZONE_TAG_FREE);
}

static zone_status check_pool(zone_heap *heap, zone_pool *pool)
{
    for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
        const zone_word span = span_of(block);
        if (span < MIN_SPAN || span > pool->end - block || span % SPAN_UNIT != 0 ||
            pool->frontier - block - 1 < span - 1 || !is_sound(pool, block, block + span)) {
            return zonekit_report(heap, ZONE_CORRUPT, payload_of(block), 0);
        }
    }
#ifdef ZONE_DEBUG
    for (zone_word block = pool->start; block != pool->end; block += span_of(block)) {
        zone_status status = tag_of(block) ? zonekit_check_guard(block) : ZONE_OK;
        if (status == ZONE_OK && tag_of(block)) {
            status = zonekit_check_owner(heap, block);
        }
        if (status != ZONE_OK) {
            return zonekit_report(heap, status, payload_of(block), 0);
        }
    }
#endif
    return ZONE_OK;
}

zone_status zone_check(zone_heap *heap)
{
    zone_status status = ZONE_OK;
    zonekit_enter(heap);
    for (zone_pool *pool = first_pool(heap); pool && status == ZONE_OK; pool = slower_pool(pool)) {
        status = check_pool(heap, pool);
    }
    zonekit_leave(heap);
    return status;
}
