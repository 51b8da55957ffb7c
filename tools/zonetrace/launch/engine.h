/* Starts a session of a DOOM engine, in a scratch folder that holds what it is to play. */
#ifndef ZONEKIT_LAUNCH_ENGINE_H
#define ZONEKIT_LAUNCH_ENGINE_H

#include "zonekit/zone.h"
#include "zonetrace/launch/game.h"
#include "zonetrace/launch/session.h"

typedef struct engine_options {
    const game *play;
    const char *mode;     /* "record", "run" or "check" */
    const char *activity; /* this and the next are as in session_options */
    bool count_accesses;
    word_list wrappers;
    const wire_heap *heap; /* "run" only */
    const zone_hint *hints;
} engine_options;

/* NULL on failure. */
session *engine_start(const engine_options *options, failure *why);

#endif
