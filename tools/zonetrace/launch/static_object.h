/* A variable or constant of a recorded program, as its executable describes it. */
#ifndef ZONEKIT_LAUNCH_STATIC_OBJECT_H
#define ZONEKIT_LAUNCH_STATIC_OBJECT_H

#include "probe/protocol.h"

typedef struct static_object {
    wire_static place;
    const char *name;      /* NULL for the constants that have no symbol */
    const char *file;      /* or NULL */
    uint32_t alignment;    /* 0 for no more than that of every block */
    uint32_t direct_reach; /* how far code reaches into it at fixed addresses; 0 if it does not */
    bool is_zeroed;        /* it has no first values */
    bool is_passed;        /* code gives its address to a function, which may be the C library's */
} static_object;

#endif
