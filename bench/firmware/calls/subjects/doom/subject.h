/* The Z_* interface: the engine's own z_zone.c or the drop-in, whichever is linked. */
#ifndef ZONEKIT_FIRMWARE_SUBJECT_H
#define ZONEKIT_FIRMWARE_SUBJECT_H

#include <stddef.h>

#include "z_zone.h"

/* Runs Z_Init() on this memory. */
void *subject_start(void *arena, size_t size);

static inline void *subject_alloc(void *heap, size_t size)
{
    (void)heap;
    return Z_Malloc((int)size, PU_STATIC, NULL);
}

static inline void subject_free(void *heap, void *block)
{
    (void)heap;
    Z_Free(block);
}

#endif
