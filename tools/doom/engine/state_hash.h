/* A hash of how the game plays: every map object and the random index, over all tics. It holds
 * no address, so runs on any heap and any 32-bit target can be compared. */
#ifndef ZONEKIT_ENGINE_STATE_HASH_H
#define ZONEKIT_ENGINE_STATE_HASH_H

#include <stdint.h>

/* Call from every DG_DrawFrame(). Adds the game's state if a tic has passed since the last
 * call, and returns the hash so far. */
uint64_t state_hash_update(void);

#endif
