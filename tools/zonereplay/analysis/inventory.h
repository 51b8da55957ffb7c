/* The names in some traces, and their static objects, without a replay. */
#ifndef ZONEKIT_ANALYSIS_INVENTORY_H
#define ZONEKIT_ANALYSIS_INVENTORY_H

#include "zonereplay/sim/image.h"

/* All static objects of one name. Its texts are interned. */
typedef struct static_object {
    const char *name;
    const char *file;
    region part;
    uint8_t usage; /* USAGE_ flags */
    uint32_t alignment;
    uint64_t size; /* these two are the most of any trace */
    size_t count;
} static_object;

/* What is known of the objects that a name stands for. */
enum { NAMES_ZONE_BLOCKS = 1, NAMES_HEAP_BLOCKS = 2, NAMES_WHAT_CHANGES = 4 };

/* Empty when zeroed. */
typedef struct inventory {
    GHashTable *names;        /* NAMES_ flags, by call site, function, lump, symbol or file */
    GHashTable *static_index; /* by name, from 1 */
    ARRAY_OF(static_object) statics;
    const char
        *lacks_outside; /* a trace that says nothing of what lies outside the zone, or NULL */
} inventory;

bool inventory_add(inventory *found, const char *trace, failure *why);

/* Adds the flags to any that the name has, and returns them all. */
unsigned inventory_mark(inventory *found, const char *name, unsigned flags);

void inventory_free(inventory *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(inventory, inventory_free)

#endif
