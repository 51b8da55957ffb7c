/* Adding a pool to a heap that is in use. */
#include "call.h"

static bool overlaps(const zone_heap *heap, const zone_pool_config *wanted)
{
    EACH_POOL (pool, heap) {
        if (address_of(wanted->base) - pool->base < pool->size ||
            pool->base - address_of(wanted->base) < wanted->size) {
            return true;
        }
    }
    return false;
}

ZONE_COLD zone_status zone_add_pool(zone_heap *heap, const zone_pool_config *pool)
{
    zone_status status = ZONE_OK;
    zonekit_enter(heap);
    zone_pool *const added = overlaps(heap, pool) ? NULL : zonekit_create_pool(pool, 0);
    if (added != NULL) {
        zone_word *link = &heap->pools;
        for (zone_pool *each; (each = pointer_to(*link)) != NULL &&
                              (added->cycles == 0 || each->cycles <= added->cycles);) {
            link = &each->next;
        }
        added->index = heap->pool_count++;
        added->next = *link;
        *link = address_of(added);
        zonekit_survey_pools(heap);
    } else {
        status = zonekit_report(heap, ZONE_NO_POOL, NULL, 0);
    }
    zonekit_leave(heap);
    return status;
}
