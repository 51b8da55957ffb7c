/* For the families whose tags are not numbered as zonekit's.
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DROPIN_RENUMBER_H
#define ZONEKIT_DROPIN_RENUMBER_H

#include "zonekit/dropin/adapter.h"

/* Stops the build unless the engine has these tags. It may be older than C11. */
#define DROPIN_REQUIRE_TAGS(family, level, purge_level, cache)                                     \
    typedef char the_tags_of_z_zone_h_are_not_those_of_##family                                    \
        [PU_STATIC == 1 && PU_LEVEL == (level) && PU_LEVSPEC == (level) + 1 &&                     \
                 PU_PURGELEVEL == (purge_level) && PU_CACHE == (cache)                             \
             ? 1                                                                                   \
             : -1]

static DROPIN_RARE int dropin_find_tag(int engine_tag)
{
    const dropin_family family = dropin_this_family();
    for (int tag = ZONE_TAG_STATIC; engine_tag != 0 && tag <= ZONE_TAG_CACHE; tag++) {
        if (family.tags[tag] == engine_tag) {
            return tag;
        }
    }
    family.stop("z_zone: this family of DOOM has no tag %i", engine_tag);
    return ZONE_TAG_FREE;
}

/* Nearly every call has one of the first two. */
static inline int dropin_tag(int engine_tag)
{
    return engine_tag == PU_CACHE    ? ZONE_TAG_CACHE
           : engine_tag == PU_STATIC ? ZONE_TAG_STATIC
                                     : dropin_find_tag(engine_tag);
}

static inline void dropin_change_tag(void *block, int engine_tag)
{
    const int tag = dropin_tag(engine_tag);
    if (!zone_use_again(dropin.heap, block, tag)) {
        const zone_status status = zone_change_tag(dropin.heap, block, tag);
        if (status != ZONE_OK) {
            dropin_stop_on(status, "Z_ChangeTag");
        }
    }
}

/* The ends need not be tags, as in PU_PURGELEVEL - 1. Both numberings ascend together. */
static inline void dropin_free_tags(int engine_low, int engine_high)
{
    const uint8_t *const tags = dropin_this_family().tags;
    int low = ZONE_TAG_FREE;
    int high = ZONE_TAG_FREE;
    for (int tag = ZONE_TAG_STATIC; tag <= ZONE_TAG_CACHE; tag++) {
        if (tags[tag] != 0 && tags[tag] >= engine_low && tags[tag] <= engine_high) {
            low = low != ZONE_TAG_FREE ? low : tag;
            high = tag;
        }
    }
    if (low != ZONE_TAG_FREE && dropin.heap != NULL) {
        zone_free_tags(dropin.heap, low, high);
    }
}

#endif
