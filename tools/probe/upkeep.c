/* In a file of its own, so that native.c can tell whether the program ever calls zone_upkeep(). */
#include "probe/native.h"
#include "probe/wrap.h"
#include "zonekit/zone.h"

WRAP(size_t, zone_upkeep, zone_heap *heap, size_t byte_budget)
{
    return REAL(zone_upkeep)(heap, native.recorded ? 0 : byte_budget);
}
