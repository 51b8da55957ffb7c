/* The drop-in for PrBoom, as in esp32-doom and retro-go. The whole of its z_zone.c becomes:
 *
 *     #include "z_zone.h"
 *     #include <zonekit/dropin/prboom.h>
 *
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DROPIN_PRBOOM_H
#define ZONEKIT_DROPIN_PRBOOM_H

#ifdef INSTRUMENTED
#error "zonekit's drop-in takes no file and line: build without INSTRUMENTED"
#endif

#ifndef ZONE_POOL_BYTES
#define ZONE_POOL_BYTES (8 * 1024 * 1024)
#endif
#define DROPIN_POOL_STEP (256 * 1024) /* mostly leaves some RAM to the system */

#include "zonekit/dropin/boom.h"

DROPIN_REQUIRE_TAGS(prboom, 4, 6, 6);

/* Cache never moves, as a converted patch holds pointers to its own columns and posts. */
static inline dropin_family dropin_this_family(void)
{
    static const uint8_t tags[ZONE_TAG_MAX + 1] = {
        [ZONE_TAG_STATIC] = PU_STATIC, PU_SOUND,   PU_MUSIC,
        [ZONE_TAG_LEVEL] = PU_LEVEL,   PU_LEVSPEC, [ZONE_TAG_CACHE] = PU_CACHE};
    const dropin_family family = {I_Error, dropin_pool_from_malloc, &zone_doom_policy, true, tags};
    return family;
}

/* PrBoom may allocate before Z_Init(), and takes NULL for a block of no bytes. */
static void *dropin_boom_allocate(size_t size, int tag, void **owner)
{
    if (size == 0) {
        if (owner != NULL) {
            *owner = NULL;
        }
        return NULL;
    }
    if (dropin.heap == NULL) {
        Z_Init();
    }
    if (tag != PU_STATIC || owner == NULL) {
        return dropin_allocate(size, dropin_tag(tag), owner);
    }
    /* A texture or lump that is locked while it is filled is placed as the cache that it will be.
     * Packed among pinned blocks, each would purge the one before, which cannot move away. */
    void *const block = dropin_allocate(size, ZONE_TAG_CACHE, owner);
    dropin_change_tag(block, PU_STATIC);
    return block;
}

void *Z_Malloc(size_t size, int tag, void **owner)
{
    return dropin_boom_allocate(size, tag, owner);
}

char *Z_Strdup(const char *text, int tag, void **owner)
{
    return dropin_copy_text(text, tag, owner);
}

void Z_ChangeTag(void *block, int tag)
{
    if (block != NULL) {
        dropin_change_tag(block, tag);
    }
}

#ifdef Z_FreeTags
/* retro-go's macro adds a limit on the number of blocks, which only its own z_zone.c ever set. */
void(Z_FreeTags)(int low, int high, int limit)
{
    if (limit >= 0) {
        I_Error("Z_FreeTags: the drop-in takes no limit");
    }
    dropin_free_tags(low, high);
}
#else
void Z_FreeTags(int low, int high)
{
    dropin_free_tags(low, high);
}
#endif

/* Other exit handlers may still read their blocks, so the heap stays. */
void Z_Close(void)
{
}

/* Only an INSTRUMENTED zone has a history to add. Not every port declares this. */
/* NOLINTBEGIN(readability-redundant-declaration,readability-non-const-parameter) */
void Z_DumpHistory(char *text);
void Z_DumpHistory(char *text)
{
    (void)text;
}
/* NOLINTEND(readability-redundant-declaration,readability-non-const-parameter) */

#endif
