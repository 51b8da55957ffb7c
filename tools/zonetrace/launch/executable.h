/* What a recorded program's executable holds of the program's own: the files that were compiled
 * with the probe's flags, as its debug information tells. */
#ifndef ZONEKIT_LAUNCH_EXECUTABLE_H
#define ZONEKIT_LAUNCH_EXECUTABLE_H

#include "common/support/memory.h"
#include "probe/protocol.h"
#include "zonetrace/launch/code_scan.h"
#include "zonetrace/launch/sites.h"

/* What the user has said of the program. */
typedef struct executable_wishes {
    word_list wrappers;
    const char *frame_function; /* or NULL */
    uint32_t frame_limit;       /* 0 for none */
} executable_wishes;

typedef struct executable {
    wire_briefing head;
    ARRAY_OF(static_symbol) statics; /* in the order of wire_static */
    ARRAY_OF(wire_function) functions;
    uint32_t code_bytes; /* about as many as it has without the probe's flags */
} executable;

/* `program` starts zeroed, and is to be freed on failure too. It has nothing if the executable has
 * been stripped. Its texts last as long as `names`. */
bool executable_read(executable *program, sites *names, const executable_wishes *wishes,
                     failure *why);
void executable_free(executable *program);

#endif
