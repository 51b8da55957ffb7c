/* How much of one id a cache still holds, worked out without addresses. This runs for most ids in
 * every frame, hence inline.
 *
 * Amounts are in lines of TRACE_LINE bytes. A line leaves once enough others have been touched
 * after it: those that a frame touches, and all that have been filled since. The constants were
 * chosen on the `tuned` cases of tests/record/live-against-replay. */
#ifndef ZONEKIT_SIM_OCCUPANCY_H
#define ZONEKIT_SIM_OCCUPANCY_H

#include <stdint.h>

#include "common/support/memory.h"

/* What pushes lines out of one cache. */
typedef struct cache_pressure {
    float capacity;
    float working_set; /* the lines that the latest frame touched */
    double filled;     /* in all frames so far */
    uint64_t frames;
} cache_pressure;

/* All zero for an id that no frame has touched. */
typedef struct occupancy {
    float recent;    /* the lines of the latest frame that touched the id */
    float older;     /* other lines of it that were held then */
    double filled;   /* the cache's count before that frame */
    uint64_t frames; /* and after it */
} occupancy;

/* What a frame can expect of the lines that it touches. */
typedef struct outlook {
    float absent;     /* so many miss at the least, as too few are held */
    float hit_chance; /* of any other that the frame before did not touch */
    float held;       /* of all the id's lines */
} outlook;

/* The share of lines that are held after `others` have been touched. That count is on the high
 * side, as objects share lines and a line can be filled twice. */
static inline float occupancy_surviving(const cache_pressure *cache, float others)
{
    const float all_stay = 1.25F * cache->capacity;
    const float all_leave = 1.75F * cache->capacity;
    return others >= all_leave  ? 0
           : others <= all_stay ? 1
                                : (all_leave - others) / (all_leave - all_stay);
}

/* The frame touches `lines` of the id, whose use ranges over `footprint`. */
static inline outlook occupancy_outlook(const occupancy *self, const cache_pressure *cache,
                                        float lines, float footprint)
{
    const float filled = (float)(cache->filled - self->filled);
    const float kept = occupancy_surviving(cache, MAX(cache->working_set, lines) + filled);
    if (kept == 0) {
        return (outlook){.absent = lines};
    }
    /* Older lines share the room that the working set leaves, and fills wear them away. */
    const float wear = 0.5F;
    const float room = MAX(cache->capacity - cache->working_set, 1);
    const float covered = self->recent + self->older * room / (room + wear * filled);
    const float just_touched = self->frames == cache->frames ? self->recent : 0;
    const float chance = (covered - just_touched + 1) / MAX(footprint - just_touched + 1, 1);
    /* An id too large for the cache may be swept, and then no line lasts until its next turn. */
    const bool may_hit = covered > 0 && footprint <= cache->capacity;
    return (outlook){.absent = lines - kept * MIN(lines, covered),
                     .hit_chance = may_hit ? kept * MIN(chance, 1) : 0,
                     .held = kept * covered};
}

/* Call in a frame that touches `lines` of the id, and leaves `held` of it in the cache. */
static inline void occupancy_update(occupancy *self, const cache_pressure *cache, float lines,
                                    float held)
{
    *self = (occupancy){.recent = lines,
                        .older = MAX(MIN(held, cache->capacity) - lines, 0),
                        .filled = cache->filled,
                        .frames = cache->frames + 1};
}

/* Call if every frame since the latest update has touched the same. */
static inline void occupancy_catch_up(occupancy *self, const cache_pressure *cache)
{
    self->filled = cache->filled;
    self->frames = cache->frames;
}

#endif
