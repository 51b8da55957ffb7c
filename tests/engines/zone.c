/* The game's z_zone.c, as the porting guide has it. */
#include "engine.h"

#ifdef PRBOOM
#include "zonekit/dropin/prboom.h"
#elif defined GBADOOM
#include "zonekit/dropin/gbadoom.h"
#else
#include "zonekit/dropin/linuxdoom.h"
#endif
