/* What every public call shares: the lock, the tracer and the check of its pointer. */
#include "call.h"

ZONE_COLD void zonekit_enter(const zone_heap *heap)
{
    const zone_config *const config = config_of(heap);
    if (config->lock != NULL) {
        config->lock(config->context);
    }
    zonekit_enter_checker();
}

ZONE_COLD void zonekit_leave(const zone_heap *heap)
{
    const zone_config *const config = config_of(heap);
    zonekit_leave_checker();
    if (config->unlock != NULL) {
        config->unlock(config->context);
    }
}

#ifdef ZONE_TRACE
void zonekit_trace(const zone_heap *heap, const zone_call *call)
{
    const zone_config *const config = config_of(heap);
    if (config->on_call != NULL) {
        config->on_call(observer_of(config), call);
    }
}
#endif

ZONE_COLD zone_pool *zonekit_accept(zone_heap *heap, const void *payload)
{
    const zone_block *const block = block_of(payload);
    zone_pool *const pool = zonekit_pool_of(heap, block);
    zone_status status = ZONE_BAD_POINTER;
    if (pool != NULL && address_of(payload) % SPAN_UNIT == 0) {
        status = zonekit_check_pointer(pool, block);
        if (status == ZONE_OK && tag_of(block) == ZONE_TAG_FREE) {
            status = ZONE_DOUBLE_FREE;
        } else if (status == ZONE_OK && !zonekit_has_header(heap, pool, block)) {
            status = ZONE_BAD_POINTER;
        }
    }
    return passes(heap, status, block) ? pool : NULL;
}
