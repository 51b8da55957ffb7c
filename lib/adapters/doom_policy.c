/* How DOOM uses its zone.
 * SPDX-License-Identifier: MIT */
#include "zonekit/doom.h"

enum {
    SHARE_SPARSE = 9,  /* level arrays, and the many small static tables */
    SHARE_OBJECT = 12, /* small level blocks: thinkers, which are visited every frame */
    SHARE_LUMP = 14,   /* static with an owner: loaded to be used, and often soon cache */
    SMALLEST_ARRAY = 128 * sizeof(zone_word),
    SMALLEST_BUFFER = 8192 /* a screen, which is written all over */
};

static unsigned doom_share(const zone_request *request)
{
    if (request->tag >= ZONE_TAG_LEVEL) {
        return request->size < SMALLEST_ARRAY ? SHARE_OBJECT : SHARE_SPARSE;
    }
    if (request->size >= SMALLEST_BUFFER) {
        return ZONE_WHOLE_SHARE;
    }
    return request->owner != NULL ? SHARE_LUMP : SHARE_SPARSE;
}

const zone_policy zone_doom_policy = {
    ZONE_PACK_PINNED |         /* a level's arrays need nearly all of a small zone */
        ZONE_PROMOTE_EAGERLY | /* the renderer reads a lump column by column */
        ZONE_SILENT_USES |     /* it finds a composite texture through its owner alone */
        ZONE_PINS_AGAIN |      /* each intermission pins the same graphics */
        ZONE_READS_FREED |     /* monsters follow stale pointers to freed targets */
        ZONE_CHECK_POINTERS,
    doom_share,
};
