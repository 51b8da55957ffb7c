/* Plays sound effects from their lumps, as a small port does: a lump is pinned while any channel
 * plays it, and is cache otherwise. Channels are the game's, from 0. */
#ifndef ZONEKIT_DOOM_ENGINE_MIXER_H
#define ZONEKIT_DOOM_ENGINE_MIXER_H

#include <stdbool.h>
#include <stdint.h>

enum { MIXER_CHANNELS = 8 };

/* Ends what the channel played before. A lump that is no sound ends at once. */
void mixer_start(int channel, int lump);

/* The volume is 0 to 127, and the separation from 0, left, to 254. */
void mixer_place(int channel, int volume, int separation);

void mixer_stop(int channel);
bool mixer_is_playing(int channel);

/* Mixes all that is due by this tic of the clock. */
void mixer_play_until(int tic);

#endif
