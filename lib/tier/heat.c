/* How much of the fastest tier a request must leave to others: what a hint says, or the policy. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

/* The first hint for these requests, or NULL. */
static ZONE_COLD const zone_hint *find_hint(const zone_config *config, size_t size, unsigned kind)
{
    const zone_hint *found = NULL;
    size_t low = 0;
    size_t high = config->hint_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const zone_hint *const hint = &config->hints[middle];
        const unsigned hint_kind = 2U * hint->tag + hint->owned;
        ZONE_ON_STEPS(1);
        if (hint->size < size || (hint->size == size && hint_kind < kind)) {
            low = middle + 1;
        } else {
            found = hint->size == size && hint_kind == kind ? hint : NULL;
            high = middle;
        }
    }
    return found;
}

/* The size under which the table has the hints for a request that has none of its own. */
static size_t wildcard_for(const zone_config *config, size_t size, unsigned kind)
{
    for (const zone_hint *hint = config->hints + config->hint_count;
         hint != config->hints && (--hint)->size >= ZONE_SIZE_FROM(0);) {
        ZONE_ON_STEPS(1);
        if (hint->size - ZONE_SIZE_FROM(0) <= size && 2U * hint->tag + hint->owned == kind) {
            return hint->size;
        }
    }
    return 0;
}

static bool is_followed(const zone_config *config, const zone_hint *hint)
{
    return hint + 1 != config->hints + config->hint_count && hint[1].size == hint->size &&
           hint[1].tag == hint->tag && hint[1].owned == hint->owned;
}

/* Hints for the same requests are a series: each has its turn, and the last all later ones. The
 * heap keeps, for each series that has begun, the index of its first hint and its turn. */
static const zone_hint *take_turn(zone_heap *heap, const zone_hint *first)
{
    const zone_config *const config = config_of(heap);
    const zone_word series = (zone_word)(first - config->hints + 1) << TURN_BITS;
    zone_word *place = NULL;
    for (zone_word *each = heap->turns; each != heap->turns + ZONE_HINT_SERIES_MAX; ++each) {
        if (load(each) - series <= TURN_MAX || (place == NULL && *each == 0)) {
            place = each;
        }
    }
    const zone_word turn = place != NULL ? *place & TURN_MAX : 0;
    if (place != NULL) {
        store(place, series + turn + (turn < TURN_MAX && is_followed(config, first + turn)));
    }
    return first + turn;
}

ZONE_COLD void zonekit_restart_order(zone_heap *heap, int low, int high)
{
    for (zone_word *each = heap->turns; each != heap->turns + ZONE_HINT_SERIES_MAX; ++each) {
        const int tag = *each != 0 ? config_of(heap)->hints[(*each >> TURN_BITS) - 1].tag : 0;
        store(each, tag >= low && tag <= high ? 0 : *each);
    }
    if (low <= ZONE_TAG_LEVEL && high >= ZONE_TAG_LEVEL) {
        heap->level_requests = 0;
    }
}

static zone_word ask_policy(zone_heap *heap, const zone_request *request)
{
    const zone_policy *const policy = config_of(heap)->policy;
    if (policy == NULL || policy->leave == NULL) {
        return LEAVE_UNKNOWN;
    }
    /* A copy, as the policy need not store whole words. */
    zone_outlook outlook = {heap->level_requests, heap->has_slow_cache != 0, heap->policy_notes};
    const size_t leave = policy->leave(request, &outlook);
    ZONE_ON_STEPS(2);
    heap->policy_notes = outlook.notes;
    heap->level_requests += is_level_tag(request->tag) && request->owner == NULL;
    /* Sent to slow RAM, such a block could take the only place of a still larger one. */
    if (request->size > last_pool(heap)->size / 2) {
        return leave < ZONE_HOT_BYTES ? (zone_word)leave : LEAVE_UNKNOWN;
    }
    return (zone_word)(leave < MAX_POOL_BYTES ? leave : MAX_POOL_BYTES);
}

/* Seven eighths of the fastest tier, and never so little that the block would count as hot. */
static zone_word leave_when_cold(const zone_heap *heap)
{
    zone_word bytes = 0;
    EACH_POOL (pool, heap) {
        bytes += pool->tier == 0 && !pool->exclusive ? pool->size / 8 * 7 : 0;
    }
    return bytes > ZONE_HOT_BYTES ? bytes : ZONE_HOT_BYTES;
}

ZONE_COLD zone_word zonekit_bytes_to_leave(zone_heap *heap, const zone_request *request)
{
    const zone_config *const config = config_of(heap);
    const zone_word by_policy = ask_policy(heap, request);
    if (config->hint_count == 0) {
        return by_policy;
    }
    const unsigned kind = 2U * (unsigned)request->tag + (request->owner != NULL);
    const zone_hint *hint = find_hint(config, request->size, kind);
    if (hint == NULL &&
        (hint = find_hint(config, wildcard_for(config, request->size, kind), kind)) == NULL) {
        return by_policy;
    }
    if (is_followed(config, hint)) {
        hint = take_turn(heap, hint);
    }
    if (hint->heat == ZONE_HEAT_COLD) {
        return leave_when_cold(heap);
    }
    if (hint->heat == ZONE_HEAT_UNKNOWN) {
        return hint->brief && by_policy != LEAVE_UNKNOWN ? lesser(by_policy, ZONE_HOT_BYTES)
                                                         : by_policy;
    }
    return (zone_word)(hint->heat - ZONE_HEAT_HOT) * ZONE_LEAVE_UNIT;
}

#endif
