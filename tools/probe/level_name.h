/* What DOOM calls a map. */
#ifndef ZONEKIT_PROBE_LEVEL_NAME_H
#define ZONEKIT_PROBE_LEVEL_NAME_H

#include <stdbool.h>
#include <stdio.h>

enum { LEVEL_NAME_SIZE = 32 };

static inline void name_level(char name[LEVEL_NAME_SIZE], bool has_episodes, int episode,
                              int number)
{
    if (has_episodes) {
        snprintf(name, LEVEL_NAME_SIZE, "E%dM%d", episode, number);
    } else {
        snprintf(name, LEVEL_NAME_SIZE, "MAP%02d", number);
    }
}

#endif
