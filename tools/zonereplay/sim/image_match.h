/* Relates a firmware's sections and symbols to a board and to what was recorded. */
#ifndef ZONEKIT_SIM_IMAGE_MATCH_H
#define ZONEKIT_SIM_IMAGE_MATCH_H

#include "zonereplay/sim/image.h"

/* Fills `match`, and each symbol's `file`. `recorded` gives the file of each static object in the
 * traces, by its name. An array that they lack, of a pool's size, is supposed left out. */
void image_match(firmware_image *image, GHashTable *recorded, supposition_list *supposed,
                 const board *target);

/* The memory that the board gives by the section's name or address, or else its region's home. */
size_t image_memory_of(const image_section *section, const board *target);

/* Moves the homes of the C heap and the stack to where the firmware keeps room for them. A pool
 * that a plan has linked gets that size, unless the command line gives one. */
void image_fit_board(const firmware_image *image, board *target);

/* The room that a plan has linked for the C heap; 0 if none. Any other heap may grow. */
uint64_t image_heap_limit(const firmware_image *image);

typedef struct short_name {
    char text[BOARD_NAME_MAX + 1];
} short_name;

/* A pool's name as part of a name in C or in a linker script. */
short_name pool_identifier(const board_pool *pool);

#endif
