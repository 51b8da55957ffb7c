/* The parts of DOOM's state that the tools look at, as Chocolate Doom and doomgeneric both lay
 * them out on 32 bits. Declared here so that the probe builds without an engine's headers;
 * tests/record/layout.c holds them to Chocolate Doom's. */
#ifndef ZONEKIT_ENGINE_GAME_H
#define ZONEKIT_ENGINE_GAME_H

#include <stdint.h>

enum { GAME_IN_LEVEL, GAME_IN_INTERMISSION, GAME_IN_FINALE, GAME_IN_TITLE };
enum { GAME_ACTION_WORLD_DONE = 8 };
enum { GAME_TICS_PER_SECOND = 35, GAME_UNIT = 1 << 16, GAME_NAME_LENGTH = 8 };
enum { GAME_WIDTH = 320, GAME_HEIGHT = 200 };

typedef struct game_thinker {
    struct game_thinker *previous;
    struct game_thinker *next;
    void (*think)(void);
} game_thinker;

/* The first fields of a sector. */
typedef struct game_sector {
    int32_t floor;
    int32_t ceiling;
} game_sector;

typedef struct game_subsector {
    const game_sector *sector;
    int16_t seg_count;
    int16_t first_seg;
} game_subsector;

typedef struct game_vertex {
    int32_t x;
    int32_t y;
} game_vertex;

typedef struct game_seg {
    const game_vertex *from;
    const game_vertex *to;
    uint32_t unused[6];
} game_seg;

/* A map object, up to the last field that the tools need. */
typedef struct game_object {
    game_thinker thinker;
    int32_t x, y, z;
    void *sector_links[2];
    uint32_t angle;
    int32_t sprite, frame;
    void *block_links[2];
    const game_subsector *subsector;
    int32_t floor, ceiling, radius, height;
    int32_t momentum[3];
    int32_t visit_mark;
    int32_t type;
    const void *info;
    int32_t tics;
    const void *state;
    int32_t flags, health, move_direction, move_count;
    const struct game_object *target;
    int32_t reaction_time, threshold;
    const void *player;
} game_object;

/* The first field of a player. */
typedef struct game_player {
    game_object *body;
} game_player;

/* The first fields of what the intermission shows. */
typedef struct game_intermission {
    int32_t episode, visited_secret, last_map, next_map;
} game_intermission;

/* The first fields of an open WAD. */
typedef struct game_file {
    const void *kind;
    unsigned char *mapped; /* NULL unless its lumps are used in place */
    uint32_t length;
} game_file;

/* The first fields of a lump's directory entry. */
typedef struct game_lump {
    char name[GAME_NAME_LENGTH];
    const void *file;
    int32_t position, size;
    void *cache;
} game_lump;

#endif
