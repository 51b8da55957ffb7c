/* Reads a function's x86 code, for the static objects that it reaches without being counted, and
 * for what counting has added to it. */
#ifndef ZONEKIT_LAUNCH_CODE_SCAN_H
#define ZONEKIT_LAUNCH_CODE_SCAN_H

#include <glib.h>

#include "probe/protocol.h"

typedef struct static_symbol {
    wire_static place;
    const char *name;      /* NULL for the constants that have no symbol */
    const char *file;      /* or NULL */
    uint32_t alignment;    /* 0 for no more than that of every block */
    uint32_t direct_reach; /* how far code reaches into it at fixed addresses; 0 if it does not */
    bool is_zeroed;        /* it has no first values */
    bool is_passed;        /* code gives its address to a function, which may be the C library's */
} static_symbol;

typedef struct code_scan {
    static_symbol *statics; /* in order of address */
    size_t static_count;
    GHashTable *callbacks;  /* the addresses of the sanitizer's */
    uint32_t counter_table; /* the address of access_counters */
} code_scan;

/* Marks the objects, and returns about the size that the function has without the probe's flags. */
uint32_t scan_code(const code_scan *scan, const wire_function *function, const uint8_t *code);

#endif
