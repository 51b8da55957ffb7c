/* Errors. */
#include "heap.h"

ZONE_COLD zone_status zonekit_report(zone_heap *heap, zone_status status, const void *block,
                                     size_t size)
{
    const zone_config *const config = config_of(heap);
    heap->error_status = status;
    heap->error_block = address_of(block);
    heap->error_size = size;
    if (config->on_error != NULL) {
        const zone_error error = {status, block, size};
        config->on_error(config->context, &error);
    }
    return status;
}

ZONE_COLD const char *zone_status_text(zone_status status)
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
