/* The keys that a scenario presses. */
#ifndef ZONEKIT_PROBE_DOOM_KEYBOARD_H
#define ZONEKIT_PROBE_DOOM_KEYBOARD_H

#include <stdbool.h>

/* The game hears of it in this tic or the next. */
void keyboard_queue(int key, bool pressed);

/* As DG_GetKey(). */
bool keyboard_take(int *pressed, unsigned char *key);

#endif
