/* The game's read-only data, which make_art.c draws. Its images are twice the size of RAM,
 * so they are cache. */
#ifndef RAYCASTER_ART_H
#define RAYCASTER_ART_H

#include "fixed.h"
#include "platform.h"

enum { IMAGE_BITS = 6, IMAGE_SIZE = 1 << IMAGE_BITS };
enum { WALL_IMAGES = 128, DOOR_IMAGES = 4, SPRITE_IMAGES = 16 };
enum {
    FIRST_DOOR_IMAGE = WALL_IMAGES,
    FIRST_SPRITE_IMAGE = FIRST_DOOR_IMAGE + DOOR_IMAGES,
    IMAGE_COUNT = FIRST_SPRITE_IMAGE + SPRITE_IMAGES
};
enum { COLORS = 128, TRANSPARENT = 0, SHADES = 4, FULL_TURN = 256 };

/* Column-major, because walls and sprites are drawn a column at a time. */
typedef struct image {
    uint8_t columns[IMAGE_SIZE][IMAGE_SIZE];
} image;

typedef struct palette {
    pixel shades[SHADES][COLORS]; /* brightest first */
} palette;

typedef struct art {
    fixed sine[FULL_TURN];
    palette colors;
    image images[IMAGE_COUNT];
} art;

extern const art rom_art;

/* An image in RAM, valid until the next allocation or zone_upkeep(). */
const image *art_image(unsigned number);

/* How many times an image has been copied from ROM. */
uint32_t art_loads(void);

#endif
