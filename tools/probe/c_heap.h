/* Intercepts the program's calls of malloc() and its relatives. Those that the C library makes
 * itself, as in fopen(), are not seen. */
#ifndef ZONEKIT_PROBE_C_HEAP_H
#define ZONEKIT_PROBE_C_HEAP_H

#include "probe/protocol.h"

typedef struct heap_block {
    void *start; /* NULL if there is none */
    size_t size;
    uint32_t id; /* for WIRE_C_HEAP */
} heap_block;

/* Where the blocks come from. */
typedef struct heap_source {
    heap_block (*find)(void *start);
    heap_block (*allocate)(const wire_heap_call *call);
    void *(*resize)(heap_block block, const wire_heap_call *call);
    void (*release)(heap_block block);
} heap_source;

/* The C library's heap, with each block an outside_object. */
extern const heap_source outside_heap;

/* From now on, sends a WIRE_C_HEAP for each call; but not if the program has a malloc() of its own,
 * which then lives in its zone or in a static object. */
void c_heap_watch(const heap_source *source);

#endif
