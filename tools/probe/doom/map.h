/* A map's number and its name. */
#ifndef ZONEKIT_PROBE_DOOM_MAP_H
#define ZONEKIT_PROBE_DOOM_MAP_H

#include "doom/engine/symbols.h"
#include "probe/level_name.h"

typedef struct map {
    int episode;
    int number;
    char name[LEVEL_NAME_SIZE];
} map;

static inline map map_numbered(int episode, int number)
{
    map result = {episode, number, ""};
    name_level(result.name, gamemode != GAME_COMMERCIAL, episode, number);
    return result;
}

#endif
