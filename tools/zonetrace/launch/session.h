/* One run of a hooked engine, in a scratch folder of its own, read message by message. */
#ifndef ZONEKIT_LAUNCH_SESSION_H
#define ZONEKIT_LAUNCH_SESSION_H

#include "probe/protocol.h"
#include "zonekit/zone.h"
#include "zonetrace/launch/game.h"

typedef struct session_options {
    const game *play;
    const char *mode;     /* "record", "run" or "check" */
    const char *activity; /* for the progress bar; NULL for a run that says nothing */
    bool count_accesses;
    const wire_heap *heap; /* "run" only */
    const zone_hint *hints;
} session_options;

/* The payload has the size that its kind calls for, and is valid until the next read. */
typedef struct message {
    wire_header header;
    const void *payload;
} message;

typedef struct session session;

/* Starts the engine and waits for its hook to answer. NULL on failure. */
session *session_start(const session_options *options, failure *why);

/* False if they were not asked for, or the engine was built without them. */
bool session_counts_accesses(const session *run);

/* The engine's name, without its folder. */
const char *session_program(const session *run);

/* The next message that is not about progress, errors or skipped maps; the last is WIRE_END.
 * Fails, with the cause, if the engine stops, crashes or hangs. */
bool session_read(session *run, message *next, failure *why);

/* The maps that the engine could not run, such as "E2M7 E4M1"; "" if there are none. */
const char *session_skipped_maps(const session *run);

/* As sites_name(). */
const char *session_site(session *run, uint32_t address);

/* Stops the engine if it still runs, and removes its folder. Ignores NULL. */
void session_end(session *run);

#endif
