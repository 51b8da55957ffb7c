/* How a demo starts, from DOOM 1.4 on. */
#ifndef ZONEKIT_ENGINE_DEMO_HEADER_H
#define ZONEKIT_ENGINE_DEMO_HEADER_H

#include <stdbool.h>
#include <stdint.h>

enum { DEMO_HARDEST_SKILL = 4, DEMO_PLAYERS_MAX = 4 };

typedef struct demo_header {
    uint8_t version;
    uint8_t skill;
    uint8_t episode;
    uint8_t map;
    uint8_t deathmatch;
    uint8_t respawn;
    uint8_t fast;
    uint8_t no_monsters;
    uint8_t console_player;
    uint8_t playing[DEMO_PLAYERS_MAX];
} demo_header;

/* An older demo has no such header, and starts with its skill. */
static inline bool demo_is_before_1_4(unsigned first_byte)
{
    return first_byte <= DEMO_HARDEST_SKILL;
}

#endif
