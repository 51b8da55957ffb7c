/* Takes the pools from the functions that SenseDoom's i_system.c has. See docs/porting.md. */
#include "examples.h"

#include <zonekit/doom.h>

void set_up_sensedoom_zone(void)
{
    static zone_pool_config pools[2];
    unsigned char *gnss_ram;
    int size;

    pools[0].base = I_ZoneBase(&size);
    pools[0].size = (size_t)size;
    I_GetSecondaryZone(&gnss_ram, &size);
    pools[1].base = gnss_ram;
    pools[1].size = (size_t)size;

    const zone_config config = {.pools = pools, .pool_count = 2};
    Z_Configure(&config);
}
