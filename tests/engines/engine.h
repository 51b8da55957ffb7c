/* A small game with the names and habits of a family of DOOM: linuxdoom's, or with PRBOOM,
 * PrBoom's. Its files are compiled apart, as a port's are. */
#ifndef ZONEKIT_TESTS_ENGINE_H
#define ZONEKIT_TESTS_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef PRBOOM
#include "../lib/families/prboom_engine.h"
#else
#include "../lib/families/linuxdoom_engine.h"
#endif

enum { LUMPS = 60, TEXTURES = 20, PATCHES_PER_TEXTURE = 2, TEXTURE_WIDTH = 4 };

/* What a replay must predict. */
extern unsigned loads, rebuilds;

/* wad.c. PrBoom's lumps stay locked until they are unlocked, and it takes no tag. */
void W_Init(bool mapped);
int W_LumpLength(int lump);
int W_CheckNumForName(const char *name);
const uint8_t *W_CacheLumpNum(int lump, int tag);
void W_UnlockLumpNum(int lump);
void W_ReadLump(int lump, void *buffer);

/* textures.c */
void R_InitTextures(void);
const uint8_t *R_GetColumn(int number, int column);
const uint8_t *R_CacheTextureCompositePatchNum(int number);
void R_UnlockTextureCompositePatchNum(int number);

/* level.c */
void P_SetupLevel(int episode, int map, int players, int skill);
int P_FindDoomedNum(int number);

#endif
