/* What the part of the probe for the native API offers to the part for engines on top of it. */
#ifndef ZONEKIT_PROBE_NATIVE_H
#define ZONEKIT_PROBE_NATIVE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct native_state {
    bool recorded;
    bool has_heap;
    bool is_engine;
    unsigned open_fills;
    unsigned long calls; /* of the library, so far */
    void **latest_owner; /* of an allocation; or, if this was NULL, of a retag */
} native_state;

extern native_state native;

/* Reports a block with this owner, for bytes that the program uses in place, and returns it. It
 * holds a copy, as counting needs each block apart. */
void *native_add_mapped(const void *bytes, size_t size, void **owner);

#endif
