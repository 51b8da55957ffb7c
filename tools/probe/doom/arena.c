#include "probe/doom/arena.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "doom/engine/symbols.h"
#include "probe/access.h"
#include "probe/channel.h"
#include "probe/memory.h"
#include "zonekit/zone.h"

enum { ARENA_BYTES = 1 << 30, END_OF_COLUMN = 0xff };

static unsigned char *base;
static size_t used;

void arena_open(void)
{
    base = probe_map(ARENA_BYTES);
}

void arena_check_request(const block_request *request)
{
    if (request->object.size >= ARENA_BYTES) {
        I_Error("Z_Malloc: failed on allocation of %d bytes", (int)request->object.size);
    }
    if (request->tag < ZONE_TAG_STATIC || request->tag > ZONE_TAG_MAX) {
        I_Error("Z_Malloc: there is no tag %d", request->tag);
    }
    if (request->tag >= ZONE_TAG_PURGE_LEVEL && request->owner == NULL) {
        I_Error("Z_Malloc: a purgeable block needs an owner");
    }
}

void *arena_take(size_t size)
{
    const size_t span =
        (size + ARENA_PADDING + ACCESS_GRANULE - 1) / ACCESS_GRANULE * ACCESS_GRANULE;
    if (span > arena_free_bytes()) {
        probe_abort("the scenario allocates more than %d bytes in all", ARENA_BYTES);
    }
    unsigned char *block = base + used;
    used += span;
    /* The renderer can take a texture's pixels for a list of posts. This ends such a walk. */
    memset(block + size, END_OF_COLUMN, span - size);
    return block;
}

void arena_discard(void *block, size_t size)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    const uintptr_t start = ((uintptr_t)block + page - 1) / page * page;
    const uintptr_t end = ((uintptr_t)block + size) / page * page;
    if (start < end) {
        madvise((void *)start, end - start, MADV_DONTNEED);
    }
}

size_t arena_total_bytes(void)
{
    return ARENA_BYTES;
}

size_t arena_free_bytes(void)
{
    return ARENA_BYTES - used;
}
