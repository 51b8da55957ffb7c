/* The calls on a heap as a whole: adding a pool, upkeep and the check of its records. */
#include "../debug/verify.h"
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
        EACH_POOL (each, heap) {
            if (added->cycles == 0 || (each->cycles != 0 && each->cycles <= added->cycles)) {
                link = &each->next;
            }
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

ZONE_COLD size_t zone_upkeep(zone_heap *heap, size_t byte_budget)
{
    const size_t budget = byte_budget < MAX_POOL_BYTES ? byte_budget : MAX_POOL_BYTES;
    zonekit_enter(heap);
    TRACE_CALL(heap, .kind = ZONE_CALL_UPKEEP);
    const size_t copied = WITH_CACHE ? zonekit_upkeep(heap, (zone_word)budget) : 0;
    zonekit_leave(heap);
    return copied;
}

ZONE_COLD zone_status zone_check(zone_heap *heap)
{
    zonekit_enter(heap);
    const zone_status status = zonekit_verify(heap);
    zonekit_leave(heap);
    return status;
}
