/* Z_DumpHeap() and Z_FileDumpHeap(), for the families that have them.
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DROPIN_DUMP_H
#define ZONEKIT_DROPIN_DUMP_H

#include "zonekit/dropin/adapter.h"

#include <stdio.h>

typedef struct dropin_dump {
    FILE *file;
    int low;
    int high;
} dropin_dump;

static bool dropin_dump_block(void *context, const zone_block_info *block)
{
    const dropin_dump *const dump = context;
    const uint8_t *const tags = dropin_this_family().tags;
    const int tag = tags != NULL ? tags[block->tag] : block->tag;
    if (tag >= dump->low && tag <= dump->high) {
        fprintf(dump->file, "pool %u block %p size %7lu owner %p tag %2i\n", (unsigned)block->pool,
                block->payload, (unsigned long)block->size, (void *)block->owner, tag);
    }
    return true;
}

static void dropin_dump_heap(FILE *file, int low, int high)
{
    dropin_dump dump = {file, low, high};
    fprintf(file, "zone size %u, tags %i to %i (0 is free)\n",
            (unsigned)zone_get_stats(dropin.heap, ZONE_ALL_POOLS).size, low, high);
    zone_walk(dropin.heap, dropin_dump_block, &dump);
}

void Z_DumpHeap(int low, int high)
{
    dropin_dump_heap(stdout, low, high);
}

void Z_FileDumpHeap(FILE *file)
{
    const uint8_t *const tags = dropin_this_family().tags;
    dropin_dump_heap(file, ZONE_TAG_FREE, tags != NULL ? tags[ZONE_TAG_CACHE] : ZONE_TAG_MAX);
}

#endif
