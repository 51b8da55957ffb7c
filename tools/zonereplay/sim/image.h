/* A firmware's ELF file: the sections that take memory, and its static objects. */
#ifndef ZONEKIT_SIM_IMAGE_H
#define ZONEKIT_SIM_IMAGE_H

#include "common/results/results.h"

/* `plan` names each of its sections with this, a pool's identifier, a dot and what it holds. */
#define PLANNED_SECTION ".zonekit."

typedef struct image_section {
    const char *name; /* interned, like every text here */
    uint64_t address, size;
    region part;   /* the heap, the stack and the zone are room that is kept for them */
    bool is_blank; /* the file holds no bytes for it */
} image_section;

typedef struct image_symbol {
    const char *name; /* without a compiler's number, as in a trace */
    const char *file; /* that the trace gives for that name, or "" */
    size_t section;
    uint64_t address, size;
    const struct image_symbol *next; /* of the same name, and no larger */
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

/* The largest; NULL if the firmware has no static object of this name. */
const image_symbol *image_find(const firmware_image *image, const char *name);

#endif
