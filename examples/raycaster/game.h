#ifndef RAYCASTER_GAME_H
#define RAYCASTER_GAME_H

/* Plays every level, by itself until a button is pressed. Call memory_start() first. */
void game_play(void);

#endif
