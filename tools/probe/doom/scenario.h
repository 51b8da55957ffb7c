/* What the engine is made to play. Its command line chooses:
 *
 *     (nothing)                          the attract loop
 *     -demolump NAME                     one demo
 *     -tour SKILL [-maps E1M1,E1M5]      every map, or those listed; SKILL is 1 to 5 */
#ifndef ZONEKIT_PROBE_DOOM_SCENARIO_H
#define ZONEKIT_PROBE_DOOM_SCENARIO_H

#include <stdbool.h>

#include "probe/doom/map.h"

typedef struct scenario {
    bool (*start_tic)(void);  /* false ends the run before that tic */
    bool (*is_over)(void);    /* asked after each frame */
    double (*progress)(void); /* 0 to 1 */
} scenario;

const scenario *scenario_choose(void);

extern const scenario tour_scenario;

/* Ends the run if a demo that was asked for starts on another map than its own. */
void scenario_check_map(const map *entered);

#endif
