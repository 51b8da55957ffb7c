/* Lets malloc() and DOOM's zone share their RAM. See docs/porting.md. */
#include "examples.h"

#include <zonekit/doom.h>
#include <zonekit/malloc.h>

zone_heap *zone_malloc_heap(void)
{
    if (Z_Heap() == NULL) {
        set_up_zone();
        Z_Init(); /* the engine's own call, later, keeps this heap */
    }
    return Z_Heap();
}
