/* The writers of a plan's files, and what they share. */
#ifndef ZONEKIT_VIEW_PLAN_WRITERS_H
#define ZONEKIT_VIEW_PLAN_WRITERS_H

#include "zonereplay/analysis/plan.h"

/* A replay's pools start on a line of any usual cache. */
enum { POOL_ALIGNMENT = 64 };

static inline const layout *planned(const ram_plan *found)
{
    return &found->layouts[LAYOUT_PLANNED];
}

static inline bool is_moved_to(const ram_plan *found, size_t index, size_t pool)
{
    const movable *item = &found->parts.movables.items[index];
    return item->part != REGION_HEAP && planned(found)->memories[index] == pool &&
           item->home != pool;
}

static inline uint64_t bytes_moved_to(const ram_plan *found, size_t pool)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        bytes += is_moved_to(found, i, pool) ? found->parts.movables.items[i].size : 0;
    }
    return bytes;
}

void write_plan_header(FILE *out, const ram_plan *found, const char *origin);
void write_ld_fragment(FILE *out, const ram_plan *found);
void write_idf_fragment(FILE *out, const ram_plan *found);

#endif
