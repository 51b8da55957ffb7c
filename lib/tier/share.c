/* How much of the fastest tier a kind of pinned block may fill: what a hint says, or the policy. */
#include "tier.h"

#ifndef ZONE_NO_CACHE

#define COLD_SHARE 2U

static ZONE_COLD const zone_hint *find_hint(const zone_config *config, size_t size, unsigned kind)
{
    size_t low = 0;
    size_t high = config->hint_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const zone_hint *const hint = &config->hints[middle];
        const unsigned hint_kind = 2U * hint->tag + hint->owned;
        if (hint->size == size && hint_kind == kind) {
            return hint;
        }
        if (hint->size < size || (hint->size == size && hint_kind < kind)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

ZONE_COLD unsigned zonekit_share(const zone_heap *heap, const zone_request *request)
{
    const zone_config *const config = config_of(heap);
    const unsigned kind = 2U * (unsigned)request->tag + (request->owner != NULL);
    const zone_hint *hint = find_hint(config, request->size, kind);
    if (hint == NULL) {
        hint = find_hint(config, 0, kind);
    }
    if (hint != NULL && hint->heat == ZONE_HEAT_COLD) {
        return COLD_SHARE;
    }
    const bool is_hot = hint != NULL && (hint->heat == ZONE_HEAT_HOT || hint->brief);
    if (is_hot || !heap->has_cache || config->policy == NULL || config->policy->share == NULL) {
        return ZONE_WHOLE_SHARE;
    }
    return config->policy->share(request);
}

#endif
