/* The work of zone_check(). */
#ifndef ZONEKIT_LIB_VERIFY_H
#define ZONEKIT_LIB_VERIFY_H

#include "../heap/heap.h"

/* Reports the first damage that it finds. */
zone_status zonekit_verify(zone_heap *heap);

#endif
