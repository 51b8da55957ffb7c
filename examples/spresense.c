/* The Sony Spresense's main and GNSS RAM as the zone. See docs/porting.md. */
#include "examples.h"

#include <arch/chip/gnssram.h>
#include <zonekit/doom.h>

enum { MAIN_RAM_BYTES = 576 * 1024, GNSS_RAM_BYTES = 654988 };

static unsigned char main_ram[MAIN_RAM_BYTES];

void set_up_spresense_zone(void)
{
    static zone_pool_config pools[2] = {{.base = main_ram, .size = sizeof main_ram}};

    up_gnssram_initialize();
    pools[1].base = up_gnssram_malloc(GNSS_RAM_BYTES);
    pools[1].size = GNSS_RAM_BYTES;

    const zone_config config = {.pools = pools, .pool_count = pools[1].base ? 2 : 1};
    Z_Configure(&config);
}
