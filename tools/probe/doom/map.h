/* A map's number and its name. */
#ifndef ZONEKIT_PROBE_DOOM_MAP_H
#define ZONEKIT_PROBE_DOOM_MAP_H

#include <stdio.h>

#include "doom/engine/symbols.h"

typedef struct map {
    int episode;
    int number;
    char name[32];
} map;

static inline map map_numbered(int episode, int number)
{
    map result = {episode, number, ""};
    if (gamemode == GAME_COMMERCIAL) {
        snprintf(result.name, sizeof result.name, "MAP%02d", number);
    } else {
        snprintf(result.name, sizeof result.name, "E%dM%d", episode, number);
    }
    return result;
}

#endif
