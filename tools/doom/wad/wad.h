/* Finds DOOM's data files and checks them before an engine is started on them. */
#ifndef ZONEKIT_WAD_WAD_H
#define ZONEKIT_WAD_WAD_H

#include <stdint.h>
#include <stdio.h>

#include "common/support/error.h"

/* The absolute path, to be freed, of a file given by path or by name. A name is looked up in any
 * letter case, with or without ".wad", in the working folder, DOOMWADDIR, DOOMWADPATH, the system's
 * folders and the one that set-up filled. NULL if there is none. */
char *wad_find(const char *name, failure *why);

typedef enum wad_role { WAD_AS_IWAD, WAD_AS_PWAD } wad_role;

typedef struct wad_summary {
    uint32_t lump_count;
    uint32_t map_count;
    bool has_episodes; /* maps are named E1M1, not MAP01 */
} wad_summary;

/* Refuses a damaged WAD, another game's, and in the role of the IWAD one that is no whole game.
 * `summary` may be NULL. The file is protected from being overwritten. */
bool wad_check(const char *path, wad_role role, wad_summary *summary, failure *why);
bool wad_check_stream(FILE *file, wad_role role, wad_summary *summary, failure *why);

typedef struct demo_summary {
    uint8_t skill; /* from 0 */
    uint8_t episode;
    uint8_t map;
    uint32_t tics;
} demo_summary;

/* Refuses a .lmp demo that is damaged or is not of DOOM 1.9 or 1.91. `summary` may be NULL. */
bool demo_check(const char *path, demo_summary *summary, failure *why);
bool demo_check_stream(FILE *file, demo_summary *summary, failure *why);

#endif
