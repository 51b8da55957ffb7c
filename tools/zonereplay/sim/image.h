/* A firmware's ELF file: the sections that take memory, and its static objects. */
#ifndef ZONEKIT_SIM_IMAGE_H
#define ZONEKIT_SIM_IMAGE_H

#include "common/results/results.h"

/* `plan` names each of its sections with this, a pool's identifier, a dot and what it holds. */
#define PLANNED_SECTION ".zonekit."

typedef struct image_section {
    const char *name; /* interned, like every text here */
    uint64_t address, size;
    region part;   /* REGION_HEAP and REGION_STACK are room that is kept for them */
    bool is_blank; /* the file holds no bytes for it */
} image_section;

typedef struct image_symbol {
    const char *name; /* without a compiler's number, as in a trace */
    const char *file; /* that the trace gives for that name, or "" */
    size_t section;
    uint64_t address, size;
    const struct image_symbol *next; /* of the same name, and no larger */
    bool is_pool;                    /* an array that the firmware gives to its zone */
} image_symbol;

typedef struct firmware_image {
    const char *path;
    unsigned pointer_size;
    ARRAY_OF(image_section) sections;
    ARRAY_OF(image_symbol) symbols;
    GHashTable *largest; /* the largest symbol of each name */
    symbol_match match;
} firmware_image;

/* `image` starts zeroed, and is to be freed on failure too. */
bool image_load(firmware_image *image, const char *path, failure *why);
void image_free(firmware_image *image);

/* Fills `match`, and each symbol's `file` and `is_pool`. `recorded` gives the file of each static
 * object in the traces, by its name. A pool is an array that they lack, with a pool's size,
 * and of which nothing is supposed. */
void image_match(firmware_image *image, GHashTable *recorded, const supposition_list *supposed,
                 const board *target);

/* The largest; NULL if the firmware has no static object of this name. */
const image_symbol *image_find(const firmware_image *image, const char *name);

/* The memory that the board gives by the section's name or address, or else its region's home. */
size_t image_memory_of(const image_section *section, const board *target);

/* Moves the homes of the C heap and the stack to where the firmware keeps room for them. */
void image_move_homes(const firmware_image *image, board *target);

typedef struct short_name {
    char text[BOARD_NAME_MAX + 1];
} short_name;

/* A pool's name as part of a name in C or in a linker script. */
short_name pool_identifier(const board_pool *pool);

#endif
