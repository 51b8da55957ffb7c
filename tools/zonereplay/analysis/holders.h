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
typedef ARRAY_OF(object_result) object_list;

int largest_holder_first(const void *a, const void *b);

/* The call sites of `blocks`, largest first. It leaves in `blocks` the parts of each site: one for
 * each name, largest first. */
holder_list holders_by_site(holder_list *blocks);

/* The run's cached objects, and all its objects summed for each call site: most stall first. */
object_list cached_objects(const results *run);
object_list objects_by_site(const results *run);

#endif
