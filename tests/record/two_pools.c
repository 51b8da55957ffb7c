/* An engine's own z_zone.c that takes two pools, as SenseDoom's does. */
#include "doom/classic/classic.h"
#include "doom/engine/symbols.h"
#include "probe/doom/allocators.h"

DECLARE_ZONE_CALLS();

void *I_ZoneBase(int *size);
void I_GetSecondaryZone(void **base, int *size);

static zone_pool_config pools[2];
static const zone_config heap = {.pools = pools, .pool_count = 2};

void Z_Init(void)
{
    int sizes[2];
    pools[0].base = I_ZoneBase(&sizes[0]);
    I_GetSecondaryZone(&pools[1].base, &sizes[1]);
    pools[0].size = (size_t)sizes[0];
    pools[1].size = (size_t)sizes[1];
    classic_init(&heap);
}

void *Z_Malloc(int size, int tag, void *user)
{
    void *const block = classic_alloc(&heap, (size_t)size, tag, user);
    if (block == NULL) {
        I_Error("Z_Malloc: failed on allocation of %d bytes", size);
    }
    return block;
}

void Z_Free(void *ptr)
{
    classic_free(&heap, ptr);
}

void Z_FreeTags(int lowtag, int hightag)
{
    classic_free_tags(&heap, lowtag, hightag);
}

void Z_ChangeTag2(void *ptr, int tag, const char *file, int line)
{
    (void)file, (void)line;
    classic_change_tag(ptr, tag);
}

void Z_ChangeUser(void *ptr, void **user)
{
    classic_change_owner(ptr, user);
}

void Z_CheckHeap(void)
{
}
