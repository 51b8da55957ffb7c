/* A level and its rules. Everything in it has ZONE_TAG_LEVEL, and goes in one call. */
#ifndef RAYCASTER_LEVEL_H
#define RAYCASTER_LEVEL_H

#include <stdbool.h>

#include "fixed.h"

enum { MAP_SIZE = 12 };

typedef enum cell_kind { CELL_FLOOR, CELL_EXIT, CELL_WALL, CELL_DOOR } cell_kind;

typedef struct door {
    struct door *next;
    vector position;
    fixed opening; /* from 0, shut, to FIXED_ONE */
} door;

typedef struct sprite {
    struct sprite *next;
    vector position;
    fixed depth; /* along the line of sight */
    unsigned image;
} sprite;

typedef struct cell {
    uint8_t kind; /* a cell_kind */
    uint8_t image;
    door *door;
} cell;

typedef struct level {
    cell map[MAP_SIZE][MAP_SIZE]; /* by row, then column */
    door *doors;
    sprite *sprites; /* farthest first */
    vector player;
    vector facing;
    unsigned angle;
} level;

/* Frees the level before. */
level *level_load(unsigned number);

/* Plays one frame. False once the player stands on the exit. */
bool level_advance(level *world, unsigned buttons);

#endif
