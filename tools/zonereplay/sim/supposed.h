/* Applies a variant's suppositions to the objects of a trace. */
#ifndef ZONEKIT_SIM_SUPPOSED_H
#define ZONEKIT_SIM_SUPPOSED_H

#include "zonereplay/sim/state.h"

typedef struct whereabouts {
    bool in_heap;
    bool is_left_out;
    size_t memory; /* in the heap, the pool that it requires; or NO_MEMORY */
    region part;   /* REGIONS unless it lies outside the zone */
    uint32_t size_limit;
} whereabouts;

typedef struct supposed_names supposed_names;

/* NULL if the list is empty. */
supposed_names *supposed_create(const supposition_list *list);
void supposed_free(supposed_names *names);

/* Changes `where` by what is supposed of a call site, file, lump or symbol. */
void supposed_apply(const simulation *sim, const char *name, whereabouts *where);

/* The same for an object's site and then its name. */
void supposed_apply_to(const simulation *sim, const trace_object *object, whereabouts *where);

/* For a block or cached object that the program asks of its zone. */
whereabouts supposed_block(const simulation *sim, const trace_object *object, bool cached);

#endif
