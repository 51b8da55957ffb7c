/* The zone's interface as GBADoom declares it. */
#ifndef ZONEKIT_TESTS_GBADOOM_ENGINE_H
#define ZONEKIT_TESTS_GBADOOM_ENGINE_H

#include <stddef.h>

enum { PU_STATIC = 1, PU_LEVEL, PU_LEVSPEC, PU_CACHE, PU_PURGELEVEL = PU_CACHE };

void Z_Init(void);
void Z_CheckHeap(void);
void Z_Free(void *block);
void Z_FreeTags(int low, int high);
char *Z_Strdup(const char *text);
void *Z_Malloc(int size, int tag, void **owner);
void *Z_Realloc(void *block, size_t size, int tag, void **owner);
void *Z_Calloc(size_t count, size_t size, int tag, void **owner);

void I_Error(const char *format, ...);

#endif
