/* A run's objects, summed for each call site, and for each name of a static object. */
#ifndef ZONEKIT_ANALYSIS_ORIGINS_H
#define ZONEKIT_ANALYSIS_ORIGINS_H

#include "common/results/results.h"

typedef struct origin {
    const char *name; /* a site, a function or a symbol, as --leave-out takes it; "" if unknown */
    const char *file; /* "" if unknown */
    region part;
    bool is_of_level;  /* some of it has had a level's tag */
    bool has_cached;   /* some of it is cached objects */
    uint64_t bytes;    /* in the zone, those pinned at its peak; outside, the most that it has */
    uint64_t own_peak; /* the sum of its objects' peaks, whenever they were */
    uint64_t largest;  /* object */
    uint64_t pinned_frames;
    bool was_read, begins_late;
    bool has_usage; /* then the next two are as in object_result */
    uint8_t usage;
    uint64_t used_bytes;
} origin;

typedef ARRAY_OF(origin) origin_list;

/* Most bytes first. The run needs results.objects. `by_function` joins the sites of each function,
 * whose lines shift with any edit. */
origin_list origins_of(const results *run, bool by_function);

/* What differs between two such lists, by function: the largest change first. */
typedef struct origin_change {
    const char *name;
    region part;
    uint64_t before, after;
} origin_change;

typedef ARRAY_OF(origin_change) change_list;

change_list changes_between(const results *before, const results *after);

/* One word, as reports and JSON give it. */
const char *origin_part_text(region part);

/* What stands for an origin in a report; "" if it has no name, and should have none. */
const char *origin_label(const char *name, region part);

#endif
