/* What a recorded program's executable holds of the program's own: the files that were compiled
 * with the probe's flags, as its debug information tells. */
#ifndef ZONEKIT_LAUNCH_IMAGE_H
#define ZONEKIT_LAUNCH_IMAGE_H

#include "common/support/memory.h"
#include "zonetrace/launch/sites.h"
#include "zonetrace/launch/static_object.h"

/* What the user has said of the program. */
typedef struct image_wishes {
    word_list wrappers;
    const char *frame_function; /* or NULL */
    uint32_t frame_limit;       /* 0 for none */
} image_wishes;

typedef struct image {
    wire_briefing head;
    ARRAY_OF(static_object) statics; /* in the order of wire_static */
    ARRAY_OF(wire_function) functions;
    uint32_t code_bytes; /* about as many as it has without the probe's flags */
} image;

/* `program` starts zeroed, and is to be freed on failure too. It has nothing if the executable has
 * been stripped. Its texts last as long as `names`. */
bool image_read(image *program, sites *names, const image_wishes *wishes, failure *why);
void image_free(image *program);

#endif
