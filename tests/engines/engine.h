/* A small game with the names and habits of a family of DOOM: linuxdoom's, PRBOOM's or GBADOOM's.
 * Its files are compiled apart, as a port's are. */
#ifndef ZONEKIT_TESTS_ENGINE_H
#define ZONEKIT_TESTS_ENGINE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef PRBOOM
#include "../lib/families/prboom_engine.h"
#elif defined GBADOOM
#include "../lib/families/gbadoom_engine.h"
#else
#include "../lib/families/linuxdoom_engine.h"
#endif

enum { LUMPS = 60, TEXTURES = 20, PATCHES_PER_TEXTURE = 2, TEXTURE_WIDTH = 4 };

/* What a replay must predict. */
extern unsigned loads, rebuilds;

/* wad.c. PrBoom's lumps stay locked until they are unlocked, and it takes no tag. */
void W_Init(bool mapped);
int W_LumpLength(int lump);
int W_GetNumForName(const char *name);
const uint8_t *W_CacheLumpNum(int lump, int tag);
const uint8_t *W_CacheLumpName(const char *name, int tag);
const uint8_t *W_LockLumpNum(int lump); /* a copy, even of a mapped one */
void W_UnlockLumpNum(int lump);

/* With PRBOOM, as retro-go has them. */
#ifdef PRBOOM
#define W_CheckNumForName W_CheckNumForNameNs
#define READ_LUMP(lump, buffer) W_ReadLump(buffer, lump)
void W_ReadLump(void *buffer, int lump);
#else
#define READ_LUMP(lump, buffer) W_ReadLump(lump, buffer)
void W_ReadLump(int lump, void *buffer);
#endif
int W_CheckNumForName(const char *name);

/* textures.c */
void R_InitTextures(void);
const uint8_t *R_GetColumn(int number, int column);
const uint8_t *R_CacheTextureCompositePatchNum(int number);
void R_UnlockTextureCompositePatchNum(int number);
const uint8_t *R_CachePatchNum(int lump);
void R_UnlockPatchNum(int lump);
int R_NumPatchWidth(int lump);
void R_PrecacheTexture(int number); /* a name that the probe does not know */

/* level.c */
void P_SetupLevel(int episode, int map, int players, int skill);
int P_FindDoomedNum(int number);

#endif
