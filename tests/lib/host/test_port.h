/* What a test of any drop-in does as the port, on the fixture's pools. */
#ifndef ZONEKIT_TESTS_TEST_PORT_H
#define ZONEKIT_TESTS_TEST_PORT_H

#include "../core/fixture.h"
#include "zonekit/doom.h"

#include <string.h>

static void start_engine(size_t pool_count, size_t pool_size)
{
    fixture_reset();
    for (size_t i = 0; i < pool_count; i++) {
        fixture_add_pool(pool_size, 0);
    }
    zone_config passing = fixture.config;
    Z_Configure(&passing);
    memset(&passing, 0xFF, sizeof passing);
    Z_Init();
}

static int tag_of(void *block)
{
    return info_of(Z_Heap(), block).tag;
}

#endif
