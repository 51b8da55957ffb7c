/* The zone interface as a DOOM engine declares it, and what the engine gives the zone in turn. */
#ifndef ZONEKIT_TESTS_ENGINE_H
#define ZONEKIT_TESTS_ENGINE_H

#include <stdio.h>

enum { PU_STATIC = 1, PU_SOUND, PU_MUSIC, PU_FREE, PU_LEVEL, PU_LEVSPEC, PU_PURGELEVEL, PU_CACHE };

void Z_Init(void);
void *Z_Malloc(int size, int tag, void *owner);
void Z_Free(void *block);
void Z_FreeTags(int low, int high);
void Z_DumpHeap(int low, int high);
void Z_FileDumpHeap(FILE *file);
void Z_CheckHeap(void);
void Z_ChangeTag2(void *block, int tag, char *file, int line);
void Z_ChangeUser(void *block, void **owner);
int Z_FreeMemory(void);
unsigned int Z_ZoneSize(void);

unsigned char *I_ZoneBase(int *size);
void I_Error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
