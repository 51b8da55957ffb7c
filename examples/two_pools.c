/* Gives a doomgeneric port a second pool. See docs/porting.md. */
#include "examples.h"

#include <zonekit/doom.h>

static unsigned char fast_ram[320 * 1024];
static unsigned char slow_ram[1024 * 1024]; /* your linker script puts this in external RAM */

void set_up_zone(void)
{
    static const zone_pool_config pools[] = {
        {.base = fast_ram, .size = sizeof fast_ram},
        {.base = slow_ram, .size = sizeof slow_ram},
    };
    const zone_config config = {.pools = pools, .pool_count = 2};
    Z_Configure(&config);
}
