/* The engine's variables and functions that the probe uses. Both engines export them all. */
#ifndef ZONEKIT_ENGINE_SYMBOLS_H
#define ZONEKIT_ENGINE_SYMBOLS_H

#include "doom/engine/demo_header.h"
#include "doom/engine/game.h"

enum { GAME_SHAREWARE, GAME_REGISTERED, GAME_COMMERCIAL, GAME_RETAIL };

extern int myargc;
extern char **myargv;
int M_CheckParmWithArgs(const char *name, int count);
_Noreturn void I_Error(const char *format, ...) __attribute__((format(printf, 1, 2)));

extern int gamemode, gamestate, gameaction, gameepisode, gametic, singletics;
extern int advancedemo, demoplayback, demosequence;
extern const demo_header *demobuffer;
extern int finalestage, finalecount;
extern int key_use, vanilla_savegame_limit;
extern game_player players[];
extern game_intermission wminfo;
void G_DeferedPlayDemo(const char *name);
void G_DeferedInitNew(int skill, int episode, int map);
void G_ExitLevel(void);
void G_SaveGame(int slot, const char *description);
void G_LoadGame(const char *path);
const char *P_SaveGameFile(int slot);

extern int numsubsectors;
extern const game_subsector *subsectors;
extern const game_seg *segs;
void P_SetThingPosition(game_object *object);
void P_UnsetThingPosition(game_object *object);

/* A texture starts with its name. */
extern const char *const *textures;
extern const int *texturewidthmask;
extern const short *const *texturecolumnlump;
extern void **texturecomposite;

/* Pointers to entries in Chocolate Doom; in doomgeneric the entries, each with one more pointer. */
extern const void *lumpinfo;
void *W_AddFile(const char *path);
int W_CheckNumForName(const char *name);
int W_GetNumForName(const char *name);
int W_LumpLength(int lump);
unsigned W_LumpNameHash(const char *name);

static inline int column_is_composite(int texture, int column)
{
    return texturecolumnlump[texture][column & texturewidthmask[texture]] <= 0;
}

/* The value that follows `name` on the engine's command line, or `otherwise`. */
static inline const char *engine_argument(const char *name, const char *otherwise)
{
    const int index = M_CheckParmWithArgs(name, 1);
    return index > 0 ? myargv[index + 1] : otherwise;
}

#endif
