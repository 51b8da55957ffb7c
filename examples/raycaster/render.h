/* Draws a level into the back buffer. */
#ifndef RAYCASTER_RENDER_H
#define RAYCASTER_RENDER_H

#include "level.h"
#include "platform.h"

/* Allocates the back buffer and the renderer's tables. */
void render_start(void);

/* Returns the back buffer, which shows the player's view and the frame counter. */
const pixel *render_frame(const level *world, unsigned frame);

#endif
