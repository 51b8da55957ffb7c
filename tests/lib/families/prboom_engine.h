/* The zone's interface as PrBoom declares it. With RETRO_GO, as that port does. */
#ifndef ZONEKIT_TESTS_PRBOOM_ENGINE_H
#define ZONEKIT_TESTS_PRBOOM_ENGINE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PU_STATIC = 1, PU_SOUND, PU_MUSIC, PU_LEVEL, PU_LEVSPEC, PU_CACHE, PU_MAX };
enum { PU_PURGELEVEL = PU_CACHE };

void Z_Init(void);
void Z_Close(void);
void *Z_Malloc(size_t size, int tag, void **owner);
void *Z_Calloc(size_t count, size_t size, int tag, void **owner);
void *Z_Realloc(void *block, size_t size, int tag, void **owner);
char *Z_Strdup(const char *text, int tag, void **owner);
void Z_ChangeTag(void *block, int tag);
void Z_Free(void *block);
void Z_CheckHeap(void);

#ifdef RETRO_GO
void Z_FreeTags(int low, int high, int limit);
#define Z_FreeTags(low, high) Z_FreeTags(low, high, -1)
#else
void Z_FreeTags(int low, int high);
#endif

#define malloc(size) Z_Malloc(size, PU_STATIC, NULL)
#define free(block) Z_Free(block)

void I_Error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
