#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "engine.h"

enum { LUMP_BYTES_MAX = 8192 };

/* Not as any real port has it, since the probe must find the name by itself. */
typedef struct lump_info {
    int size;
    char name[9];
    void *cache;
    int locks;
} lump_info;

lump_info *lumpinfo;
static const uint8_t *file;
static bool is_mapped;

void W_Init(bool mapped)
{
    is_mapped = mapped;
    file =
        mmap(NULL, (size_t)LUMPS * LUMP_BYTES_MAX, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    lumpinfo = Z_Malloc(LUMPS * sizeof *lumpinfo, PU_STATIC, NULL);
    for (int lump = 0; lump < LUMPS; lump++) {
        lumpinfo[lump] = (lump_info){.size = 1000 + lump * 1237 % 5000};
        snprintf(lumpinfo[lump].name, sizeof lumpinfo[lump].name, "LUMP%d", lump);
    }
}

int W_LumpLength(int lump)
{
    return lumpinfo[lump].size;
}

int W_CheckNumForName(const char *name)
{
    return strcmp(name, "E1M2") == 0 ? 0 : -1;
}

int W_GetNumForName(const char *name)
{
    return (int)strtol(name + strlen("LUMP"), NULL, 10);
}

static const uint8_t *place_of(int lump)
{
    return file + (size_t)lump * LUMP_BYTES_MAX;
}

void READ_LUMP(int lump, void *buffer)
{
    memcpy(buffer, place_of(lump), (size_t)lumpinfo[lump].size);
    loads++;
}

#ifdef PRBOOM
const uint8_t *W_LockLumpNum(int lump)
{
    lump_info *const it = &lumpinfo[lump];
    if (it->cache == NULL) {
        READ_LUMP(lump, Z_Malloc((size_t)it->size, PU_CACHE, &it->cache));
    }
    if (it->locks++ == 0) {
        Z_ChangeTag(it->cache, PU_STATIC);
    }
    return it->cache;
}
#endif

const uint8_t *W_CacheLumpNum(int lump, int tag)
{
    (void)tag;
    if (is_mapped) {
        return place_of(lump);
    }
#ifdef PRBOOM
    return W_LockLumpNum(lump);
#else
    lump_info *const it = &lumpinfo[lump];
    if (it->cache == NULL) {
        READ_LUMP(lump, Z_Malloc(it->size, tag, &it->cache));
    } else {
#ifndef GBADOOM
        Z_ChangeTag(it->cache, tag);
#endif
    }
    return it->cache;
#endif
}

const uint8_t *W_CacheLumpName(const char *name, int tag)
{
    return W_CacheLumpNum(W_GetNumForName(name), tag);
}

void W_UnlockLumpNum(int lump)
{
    if (lumpinfo[lump].locks > 0 && --lumpinfo[lump].locks == 0) {
#ifdef PRBOOM
        Z_ChangeTag(lumpinfo[lump].cache, PU_CACHE);
#endif
    }
}
