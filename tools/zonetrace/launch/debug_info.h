/* What the debug information says of the files that were compiled with the probe's flags. */
#ifndef ZONEKIT_LAUNCH_DEBUG_INFO_H
#define ZONEKIT_LAUNCH_DEBUG_INFO_H

#include <elfutils/libdwfl.h>
#include <glib.h>

#include "probe/protocol.h"

typedef struct declared_variable {
    const char *file;
    uint32_t alignment; /* that the source asks for; 0 if every block has as much */
} declared_variable;

/* Both are by address. */
typedef struct debug_info {
    GHashTable *variables; /* declared_variable */
    GHashTable *frames;    /* the frame_bytes() of each function */
} debug_info;

/* Also notes in `head` where an engine keeps its names. */
debug_info debug_info_read(Dwfl_Module *module, wire_briefing *head);
void debug_info_free(debug_info *info);

#endif
