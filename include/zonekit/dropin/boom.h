/* What PrBoom and GBADoom have from Boom: a zone that stands in for the C library's allocator.
 * SPDX-License-Identifier: MIT
 *
 * Neither has I_ZoneBase(). Without Z_Configure(), the one pool is what malloc() gives of
 * ZONE_POOL_BYTES, which is asked again for DROPIN_POOL_STEP less each time that it fails. */
#ifndef ZONEKIT_DROPIN_BOOM_H
#define ZONEKIT_DROPIN_BOOM_H

#include "zonekit/dropin/renumber.h"

#include <stdlib.h>
#include <string.h>

void I_Error(const char *format, ...); /* NOLINT(readability-redundant-declaration) */

static unsigned char *dropin_pool_from_malloc(int *size)
{
    for (*size = ZONE_POOL_BYTES; *size > 0; *size -= DROPIN_POOL_STEP) {
        /* In brackets, as the engine may have made it a macro for Z_Malloc(). */
        unsigned char *const base = (malloc)((size_t)*size);
        if (base != NULL) {
            return base;
        }
    }
    I_Error("Z_Init: malloc() has no room for the zone's pool");
    return NULL;
}

/* Each family defines this: Z_Malloc() for a size of any width. */
static void *dropin_boom_allocate(size_t size, int tag, void **owner);

static char *dropin_copy_text(const char *text, int tag, void **owner)
{
    const size_t size = strlen(text) + 1;
    return memcpy(dropin_boom_allocate(size, tag, owner), text, size);
}

/* The block is pinned meanwhile, as cache cannot be without an owner. */
static void dropin_hand_over(const zone_block_info *block, int tag, void **owner)
{
    if (block->owner != NULL) {
        *block->owner = NULL;
    }
    dropin_stop_on(zone_change_tag(dropin.heap, block->payload, ZONE_TAG_STATIC), "Z_Realloc");
    dropin_stop_on(zone_change_owner(dropin.heap, block->payload, owner), "Z_Realloc");
    dropin_stop_on(zone_change_tag(dropin.heap, block->payload, tag), "Z_Realloc");
}

void Z_Free(void *block)
{
    if (block != NULL) {
        dropin_free(block);
    }
}

void *Z_Calloc(size_t count, size_t size, int tag, void **owner)
{
    const size_t bytes = size == 0 || count <= SIZE_MAX / size ? count * size : SIZE_MAX;
    void *const block = dropin_boom_allocate(bytes, tag, owner);
    return block != NULL ? memset(block, 0, bytes) : NULL;
}

/* The result has this tag and owner, whatever the block had. */
void *Z_Realloc(void *block, size_t size, int tag, void **owner)
{
    if (block == NULL || size == 0) {
        Z_Free(block);
        return dropin_boom_allocate(size, tag, owner);
    }
    zone_block_info info;
    if (!zone_block_get_info(dropin.heap, block, &info)) {
        dropin_stop_on(zone_last_error(dropin.heap).status, "Z_Realloc");
    } else if (info.tag != dropin_tag(tag) || info.owner != owner) {
        dropin_hand_over(&info, dropin_tag(tag), owner);
    }
    return dropin_or_stop(zone_realloc(dropin.heap, block, size), (int)size);
}

#endif
