/* The little that a z_zone.c needs from the rest of the engine. */
#include "calls/refusal.h"
#include "i_system.h"
#include "m_argv.h"
#include "subject.h"
#include "zonekit/doom.h"

#pragma weak Z_Configure /* the engine's own zone has none */

static byte *zone_base;
static int zone_size;

void *subject_start(void *arena, size_t size)
{
    zone_base = arena;
    zone_size = (int)size;
    if (Z_Configure) {
        Z_Configure(&(zone_config){0}); /* drops the heap of the run before */
    }
    Z_Init();
    return arena;
}

byte *I_ZoneBase(int *size)
{
    *size = zone_size;
    return zone_base;
}

void I_Error(const char *error, ...)
{
    (void)error;
    subject_refuse();
}

boolean M_ParmExists(const char *check)
{
    (void)check;
    return false;
}
