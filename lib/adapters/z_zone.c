/* The drop-in for doomgeneric and the rest of Chocolate Doom's family, whose tags are zonekit's.
 * SPDX-License-Identifier: MIT
 *
 * It needs no header of the engine, so it can be part of the library. It declares what it shares
 * with the engine, whose versions differ only in const. */
#include <stdio.h>

unsigned char *I_ZoneBase(int *size);
void I_Error(const char *format, ...);

void Z_Init(void);
void *Z_Malloc(int size, int tag, void *user);
void Z_Free(void *ptr);
void Z_FreeTags(int lowtag, int hightag);
void Z_DumpHeap(int low, int high);
void Z_FileDumpHeap(FILE *file);
void Z_CheckHeap(void);
void Z_ChangeTag2(void *ptr, int tag, const char *file, int line);
void Z_ChangeUser(void *ptr, void **user);
int Z_FreeMemory(void);
unsigned int Z_ZoneSize(void);

#include "zonekit/dropin/adapter.h"
#include "zonekit/dropin/dump.h"

/* Tags of this family that other families use for something else, and early. */
enum {
    SOUND_TAG = 2,  /* GBADoom's level */
    MUSIC_TAG = 3,  /* GBADoom's level thinkers */
    UNUSED_TAG = 4, /* PrBoom's level, and GBADoom's cache */
    THINKER_TAG = 6 /* PrBoom's cache, which has an owner */
};

/* Whether the engine has used a tag that no other family comes to first. An engine of
 * this family caches a lump as it starts. */
static bool is_of_this_family;

static inline dropin_family dropin_this_family(void)
{
    const dropin_family family = {I_Error, I_ZoneBase, &zone_doom_policy, false, NULL};
    return family;
}

static DROPIN_RARE void refuse_family(int tag)
{
    I_Error("z_zone: tag %i is not doomgeneric's: use this engine's own drop-in", tag);
}

void *Z_Malloc(int size, int tag, void *user)
{
    if (tag > SOUND_TAG && !is_of_this_family) {
        if (tag == UNUSED_TAG || tag > ZONE_TAG_MAX || (tag == THINKER_TAG && user != NULL)) {
            refuse_family(tag);
        }
        is_of_this_family = true;
    }
    return dropin_allocate((size_t)size, tag, user);
}

void Z_Free(void *ptr)
{
    dropin_free(ptr);
}

void Z_FreeTags(int lowtag, int hightag)
{
    /* The end of a level, in PrBoom and in GBADoom. */
    if (!is_of_this_family &&
        (lowtag == UNUSED_TAG || (lowtag == SOUND_TAG && hightag == MUSIC_TAG))) {
        refuse_family(lowtag);
    }
    zone_free_tags(dropin.heap, lowtag, hightag);
}

static DROPIN_RARE void change_tag_slowly(void *ptr, int tag, const char *file, int line)
{
    const zone_status status = zone_change_tag(dropin.heap, ptr, tag);
    if (status != ZONE_OK) {
        I_Error("%s:%i: Z_ChangeTag: %s", file, line, zone_status_text(status));
    }
}

void Z_ChangeTag2(void *ptr, int tag, const char *file, int line)
{
    if (!zone_use_again(dropin.heap, ptr, tag)) {
        change_tag_slowly(ptr, tag, file, line);
    }
}

void Z_ChangeUser(void *ptr, void **user)
{
    dropin_stop_on(zone_change_owner(dropin.heap, ptr, user), "Z_ChangeUser");
}

int Z_FreeMemory(void)
{
    return dropin_available_bytes(ZONE_ALL_POOLS);
}

unsigned int Z_ZoneSize(void)
{
    return (unsigned int)zone_get_stats(dropin.heap, ZONE_ALL_POOLS).size;
}
