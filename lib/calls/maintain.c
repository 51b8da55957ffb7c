/* The calls that a program makes between frames: upkeep, and the check of the heap. */
#include "../debug/verify.h"
#include "call.h"

ZONE_COLD size_t zone_upkeep(zone_heap *heap, size_t byte_budget)
{
    zonekit_enter(heap);
    TRACE_CALL(heap, .kind = ZONE_CALL_UPKEEP);
    size_t copied = 0;
    if (WITH_CACHE) {
        copied = zonekit_upkeep(
            heap, (zone_word)(byte_budget < MAX_POOL_BYTES ? byte_budget : MAX_POOL_BYTES));
    }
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
