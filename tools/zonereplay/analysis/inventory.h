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
    uint64_t size;
    size_t count;
    size_t trace; /* that `size` and `count` are of, from 1 */
} static_object;

/* Empty when zeroed. */
typedef struct inventory {
    GHashTable *names; /* of call sites and their functions, lumps, symbols and their files */
    GHashTable *static_index; /* by name, from 1 */
    ARRAY_OF(static_object) statics;
    size_t traces;
    const char
        *lacks_outside; /* a trace that says nothing of what lies outside the zone, or NULL */
} inventory;

bool inventory_add(inventory *found, const char *trace, failure *why);

/* NULL if there is none of this name. */
const static_object *inventory_static(const inventory *found, const char *name);

void inventory_free(inventory *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(inventory, inventory_free)

#endif
