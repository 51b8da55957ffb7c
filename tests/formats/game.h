/* A small program of the native API that records itself with the emitter. */
#ifndef ZONEKIT_TESTS_FORMATS_GAME_H
#define ZONEKIT_TESTS_FORMATS_GAME_H

#include <stdio.h>

enum { GAME_IMAGES = 12, GAME_IMAGE_SIZE = 1500, GAME_FRAMES = 8, GAME_USES_PER_FRAME = 9 };

/* Plays on two pools of these sizes, with chatter between the capture's lines in `log`.
 * Returns the number of images that it loaded. */
unsigned play_game(size_t fast_size, size_t slow_size, FILE *log);

#endif
