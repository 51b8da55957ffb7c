/* The zone's interface as linuxdoom declares it. With DOOM_SAMPLERATE, as PureDOOM does. */
#ifndef ZONEKIT_TESTS_LINUXDOOM_ENGINE_H
#define ZONEKIT_TESTS_LINUXDOOM_ENGINE_H

#define PU_STATIC 1
#define PU_SOUND 2
#define PU_MUSIC 3
#define PU_LEVEL 50
#define PU_LEVSPEC 51
#define PU_PURGELEVEL 100
#define PU_CACHE 101

#ifdef DOOM_SAMPLERATE
void Z_FileDumpHeap(void *handle);
#else
#include <stdio.h>
void Z_FileDumpHeap(FILE *file);
#endif

void Z_Init(void);
void *Z_Malloc(int size, int tag, void *owner);
void Z_Free(void *block);
void Z_FreeTags(int low, int high);
void Z_DumpHeap(int low, int high);
void Z_CheckHeap(void);
void Z_ChangeTag2(void *block, int tag);
int Z_FreeMemory(void);

#ifdef MACRO_READS_HEADER
typedef struct {
    int id;
} memblock_t;
#define Z_ChangeTag(block, tag)                                                                    \
    (((memblock_t *)(block))[-1].id ? Z_ChangeTag2(block, tag) : (void)0)
#else
#define Z_ChangeTag(block, tag) Z_ChangeTag2(block, tag)
#endif

#define ERROR_TAKES_NO_FORMAT
void I_Error(char *text);
unsigned char *I_ZoneBase(int *size);

#endif
