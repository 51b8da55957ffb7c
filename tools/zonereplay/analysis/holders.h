/* Grouping by call site: who holds the pinned bytes, and who causes the stall. */
#ifndef ZONEKIT_ANALYSIS_HOLDERS_H
#define ZONEKIT_ANALYSIS_HOLDERS_H

#include "common/results/results.h"

/* Pinned blocks: one, or all those that share a call site, or a call site and a name. */
typedef struct holder {
    uint32_t site; /* name ids */
    uint32_t name;
    uint64_t bytes; /* payload */
    uint64_t blocks;
    uint32_t offset;               /* of a single block */
    size_t first_part, part_count; /* of a call site: see holders_by_site() */
} holder;

typedef ARRAY_OF(holder) holder_list;

int largest_holder_first(const void *a, const void *b);

/* The call sites of `blocks`, largest first. It leaves in `blocks` the parts of each site: one for
 * each name, largest first. */
holder_list holders_by_site(holder_list *blocks);

/* Call sites and lumps are of the zone. Symbols are all else: the C heap's go by their site. */
typedef enum grouping { BY_SITE, BY_LUMP, BY_SYMBOL, GROUPINGS } grouping;

typedef struct object_group {
    const char *name;
    object_result sum; /* its size is the largest */
} object_group;

typedef ARRAY_OF(object_group) group_list;

/* NULL if the object is in no group of this kind. */
const char *group_name(const object_result *object, grouping by);

/* The run's objects, summed for each group, by name. */
group_list objects_grouped(const results *run, grouping by);

#endif
