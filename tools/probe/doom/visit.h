/* What the tour does in each map, from its first tic to the end of its intermission or finale. */
#ifndef ZONEKIT_PROBE_DOOM_VISIT_H
#define ZONEKIT_PROBE_DOOM_VISIT_H

#include <stdbool.h>

/* Call in the tic that loads the map. */
void visit_begin(void);

/* Call in each later tic. False once the visit is over. */
bool visit_continue(void);

/* 0 to 1. */
double visit_progress(void);

#endif
