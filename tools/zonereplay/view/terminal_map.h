/* The heap at one moment, as rows of characters. */
#ifndef ZONEKIT_VIEW_TERMINAL_MAP_H
#define ZONEKIT_VIEW_TERMINAL_MAP_H

#include <stdio.h>

#include "zonereplay/sim/sim.h"
#include "zonereplay/view/palette.h"

/* `ansi` adds colour; the characters alone say the same. */
void print_terminal_map(FILE *target, simulation *sim, const frame_record *frame, colouring colours,
                        bool ansi);

#endif
