/* The library, twice over: one copy counts its own work for the meter, and the other is faster. */
#ifndef ZONEKIT_SIM_ZONE_CALLS_H
#define ZONEKIT_SIM_ZONE_CALLS_H

#include "zonekit/zone.h"

typedef struct zone_calls {
    const zone_policy *doom_policy;
    zone_heap *(*init)(const zone_config *config);
    void *(*alloc)(zone_heap *heap, size_t size, int tag, void **owner);
    void *(*alloc_request)(zone_heap *heap, const zone_request *request);
    void *(*resize)(zone_heap *heap, void *block, size_t size);
    void (*release)(zone_heap *heap, void *block);
    void (*free_tags)(zone_heap *heap, int low, int high);
    zone_status (*change_tag)(zone_heap *heap, void *block, int tag);
    zone_status (*change_owner)(zone_heap *heap, void *block, void **owner);
    size_t (*upkeep)(zone_heap *heap, size_t byte_budget);
    bool (*block_get_info)(zone_heap *heap, void *block, zone_block_info *info);
    zone_stats (*get_stats)(zone_heap *heap, size_t pool);
    zone_error (*last_error)(zone_heap *heap);
} zone_calls;

extern const zone_calls metered_zone_calls;
extern const zone_calls unmetered_zone_calls;

#endif
