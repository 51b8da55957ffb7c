/* The game's heap: three pools, and a plan of what goes where. */
#ifndef RAYCASTER_MEMORY_H
#define RAYCASTER_MEMORY_H

#include "zonekit/zone.h"

enum { POOL_IWRAM, POOL_EWRAM, POOL_VRAM, POOL_COUNT };

/* What is left after the renderer's code and the stack, and after the visible page. */
enum { IWRAM_POOL_SIZE = 26 * 1024, EWRAM_POOL_SIZE = 256 * 1024, VRAM_POOL_SIZE = 56 * 1024 };

typedef enum memory_plan {
    PLAN_BUFFER_IN_IWRAM, /* in these three, the heap places all but the back buffer */
    PLAN_BUFFER_IN_EWRAM,
    PLAN_BUFFER_IN_VRAM,
    PLAN_ALL_IN_EWRAM,
    PLAN_COUNT
} memory_plan;

#define PLAN_NAMES "iwram", "ewram", "vram", "all-ewram"

extern zone_heap *heap;

void memory_start(void *iwram, void *ewram, void *vram, memory_plan plan);

/* These end the game if memory runs out, so they never return NULL. */
void *memory_alloc(size_t size, int tag, void **owner);
void *memory_alloc_back_buffer(size_t size);

#endif
