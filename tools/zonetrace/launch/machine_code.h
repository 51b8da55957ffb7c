/* What a function's x86 code tells: its size without the probe, and the objects that it names. */
#ifndef ZONEKIT_LAUNCH_MACHINE_CODE_H
#define ZONEKIT_LAUNCH_MACHINE_CODE_H

#include <glib.h>

#include "zonetrace/launch/static_object.h"

typedef struct code_scan {
    GHashTable *callbacks;  /* the addresses of the sanitizer's */
    uint32_t counter_table; /* the address of access_counters */
    static_object *statics; /* by address; a scan sets their `direct_reach` and `is_passed` */
    size_t static_count;
} code_scan;

/* Returns about as many bytes as the function has without the probe's flags. */
uint32_t scan_function(const code_scan *scan, const wire_function *function, const uint8_t *code);

#endif
