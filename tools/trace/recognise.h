/* Which program a trace is of. */
#ifndef ZONEKIT_TRACE_RECOGNISE_H
#define ZONEKIT_TRACE_RECOGNISE_H

#include "common/support/error.h"

/* Whether the program ran under zone_doom_policy, or would on the drop-in. Reads no further than
 * the first frame. docs/replay.md has the rules. */
bool trace_is_doom(const char *path, bool *is_doom, failure *why);

#endif
