/* How far a C heap reaches, holes included: a best fit whose realloc() never grows in place. */
#ifndef ZONEKIT_SIM_HEAP_EXTENT_H
#define ZONEKIT_SIM_HEAP_EXTENT_H

#include <stdint.h>

typedef struct heap_extent heap_extent;

heap_extent *extent_create(void);
void extent_free(heap_extent *heap);

/* Returns the offset of the bytes, which must be some. */
uint64_t extent_take(heap_extent *heap, uint64_t bytes);
void extent_give(heap_extent *heap, uint64_t offset, uint64_t bytes);

#endif
