/* What every public call shares: the lock, the check of its pointer, and errors. */
#include "checks.h"

void zonekit_enter(const zone_heap *heap)
{
    const zone_config *const config = config_of(heap);
    if (config->lock != NULL) {
        config->lock(config->context);
    }
    zonekit_enter_checker();
}

void zonekit_leave(const zone_heap *heap)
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
        config->on_call(config->context, call);
    }
}
#endif

zone_status zonekit_report(zone_heap *heap, zone_status status, const void *block, size_t size)
{
    const zone_config *const config = config_of(heap);
    const zone_error error = {status, block, size};
    heap->error_status = status;
    heap->error_block = address_of(block);
    heap->error_size = size;
    if (config->on_error != NULL) {
        config->on_error(config->context, &error);
    }
    return status;
}

/* The pool of a block in use. Reports anything else, and returns NULL. */
zone_pool *zonekit_accept(zone_heap *heap, const void *payload)
{
    const zone_word block = block_of(payload);
    zone_pool *const pool = zonekit_pool_of(heap, block);
    zone_status status = ZONE_BAD_POINTER;
    if (pool != NULL && address_of(payload) % SPAN_UNIT == 0) {
        status = zonekit_check_pointer(pool, block);
        if (status == ZONE_OK && tag_of(block) == ZONE_TAG_FREE) {
            status = ZONE_DOUBLE_FREE;
        }
    }
    if (status != ZONE_OK) {
        zonekit_report(heap, status, payload, 0);
        return NULL;
    }
    return pool;
}

zone_error zone_last_error(zone_heap *heap)
{
    zonekit_enter(heap);
    const zone_error error = {(zone_status)heap->error_status, pointer_to(heap->error_block),
                              (size_t)heap->error_size};
    zonekit_leave(heap);
    return error;
}

const char *zone_status_text(zone_status status)
{
    /* One string, in the order of zone_status: a table of pointers would be larger. */
    const char *text = "no error\0"
                       "memory is full\0"
                       "memory is fragmented\0"
                       "too large for any pool\0"
                       "no such pool\0"
                       "bad tag\0"
                       "bad alignment\0"
                       "cache needs an owner\0"
                       "not a block\0"
                       "already freed\0"
                       "block overrun\0"
                       "stale owner\0"
                       "heap is corrupt";
    for (unsigned skip = (unsigned)status < ZONE_CORRUPT ? (unsigned)status : ZONE_CORRUPT; skip;) {
        skip -= *text++ == '\0';
    }
    return text;
}
