/* What the game needs of a machine: host.c and gba/platform.c each provide it. */
#ifndef RAYCASTER_PLATFORM_H
#define RAYCASTER_PLATFORM_H

#include <stdint.h>

enum { SCREEN_WIDTH = 120, SCREEN_HEIGHT = 80 };

/* Five bits each of red, green and blue, from the lowest. */
typedef uint16_t pixel;

enum { BUTTON_RIGHT = 1 << 4, BUTTON_LEFT = 1 << 5, BUTTON_FORWARD = 1 << 6 };

unsigned platform_buttons(void);
void platform_wait_for_vertical_blank(void);
/* Copies a frame to the display. The copy outruns the beam, so it does not tear if it starts
 * within the vertical blank. */
void platform_show(const pixel *frame);
_Noreturn void platform_fail(const char *cause);

#endif
