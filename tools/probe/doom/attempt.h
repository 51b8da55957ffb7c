/* Lets a tour survive a map on which the engine stops or crashes. */
#ifndef ZONEKIT_PROBE_DOOM_ATTEMPT_H
#define ZONEKIT_PROBE_DOOM_ATTEMPT_H

#include <stdbool.h>

/* Returns true, and the game goes on in a copy of this process. If that copy dies before its next
 * attempt, all that it did is undone: `map` is reported, and this call returns again with false. */
bool attempt_map(const char *map);

#endif
