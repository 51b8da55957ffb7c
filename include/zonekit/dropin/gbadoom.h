/* The drop-in for GBADoom. The whole of its z_zone.c becomes:
 *
 *     #include "z_zone.h"
 *     #include <zonekit/dropin/gbadoom.h>
 *
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DROPIN_GBADOOM_H
#define ZONEKIT_DROPIN_GBADOOM_H

#ifndef ZONE_POOL_BYTES
#define ZONE_POOL_BYTES (256 * 1024) /* all of the console's external work RAM */
#endif
#define DROPIN_POOL_STEP 16

#include "zonekit/dropin/boom.h"

DROPIN_REQUIRE_TAGS(gbadoom, 2, 4, 4);

/* GBADoom reads lumps in ROM and caches nothing, so no code is known to bear a move. It does not
 * allocate in the order that zone_doom_policy goes by. */
static inline dropin_family dropin_this_family(void)
{
    static const uint8_t tags[ZONE_TAG_MAX + 1] = {[ZONE_TAG_STATIC] = PU_STATIC,
                                                   [ZONE_TAG_LEVEL] = PU_LEVEL,
                                                   PU_LEVSPEC,
                                                   [ZONE_TAG_CACHE] = PU_CACHE};
    const dropin_family family = {I_Error, dropin_pool_from_malloc, NULL, true, tags};
    return family;
}

static void *dropin_boom_allocate(size_t size, int tag, void **owner)
{
    return dropin_allocate(size, dropin_tag(tag), owner);
}

void *Z_Malloc(int size, int tag, void **owner)
{
    return dropin_boom_allocate((size_t)size, tag, owner);
}

char *Z_Strdup(const char *text)
{
    return dropin_copy_text(text, PU_STATIC, NULL);
}

void Z_FreeTags(int low, int high)
{
    dropin_free_tags(low, high);
}

#endif
