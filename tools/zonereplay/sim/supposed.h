/* Applies a variant's suppositions to the objects of a trace. */
#ifndef ZONEKIT_SIM_SUPPOSED_H
#define ZONEKIT_SIM_SUPPOSED_H

#include "zonereplay/sim/state.h"

typedef struct whereabouts {
    bool in_heap;
    bool is_supposed; /* to be left out, or in `memory` */
    bool is_left_out;
    size_t memory; /* in the heap, the pool that it requires; or NO_MEMORY */
    region part;
    uint32_t size_limit;
} whereabouts;

typedef struct supposed_names supposed_names;

/* A pool, the flash, or NO_MEMORY: a replay may leave out some of the board's pools. */
size_t memory_named(const board *target, const char *name);

/* NULL if the list is empty. */
supposed_names *supposed_create(const supposition_list *list);
void supposed_free(supposed_names *names);

/* Changes `where` by what is supposed of an object's call site or file, of that site's function,
 * or of its name. */
void supposed_apply(const supposed_names *names, const board *target, const char *site,
                    const char *name, whereabouts *where);

/* The same for an object of the trace that is playing. */
void supposed_apply_to(const simulation *sim, const trace_object *object, whereabouts *where);

/* For a block or cached object that the program asks of its zone. */
whereabouts supposed_block(const simulation *sim, const trace_object *object, bool cached);

#endif
