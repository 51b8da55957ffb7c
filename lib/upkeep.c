/* The hand that goes round each pool's cache. It ages blocks, brings those in use into
 * faster pools, and tidies strays away. */
#include "bins.h"
#include "checks.h"

#define STEPS_PER_ALLOCATION 4U
#define STEPS_PER_MISS 32U
/* With one pool the hand only ages. With more, it must see a block in the frame of its use. */
#define STEPS_PER_FRAME_ONE_POOL 64U

/* A block in use is worth the place of one that has reached this age. */
#define PROMOTION_VICTIM_AGE 3U

/* Nothing tells when a silent block is used, so it ages this many doublings more slowly. */
#define SILENT_GRACE 4U

/* A stray this old and this much smaller than the pinned blocks above it only slows the hand. */
#define LONELY_STRAY_AGE 6U
#define LONELY_STRAY_SHIFT 6

/* An age is about the logarithm of the laps since the last use: each step up takes
 * twice as many laps as the one before. */
ZONE_HOT void grow_older(const zone_pool *pool, zone_word block)
{
    const unsigned age = age_of(block);
    const unsigned doublings = is_silent(block) ? age + SILENT_GRACE : age;
    if (age < AGE_MAX && (pool->laps & (((1U << doublings) - 1U) >> 2)) == 0) {
        poke(block, peek(block) + (1U << AGE_SHIFT));
    }
}

/* Ages a block and returns the next for the hand: 0 at the end of a lap. */
ZONE_HOT zone_word pass_over(zone_pool *pool, zone_word block)
{
    if (is_cache(block)) {
        grow_older(pool, block);
    } else if (block == pool->end) {
        ++pool->laps;
        return 0;
    }
    return scan_next(pool, block);
}

static void start_lap(zone_pool *pool)
{
    if (pool->hand == 0) {
        pool->hand = zonekit_scan_start(pool);
    }
}

void zonekit_age_a_little(zone_pool *pool)
{
    start_lap(pool);
    for (unsigned steps = 0; steps < STEPS_PER_ALLOCATION && pool->hand != 0; ++steps) {
        pool->hand = pass_over(pool, pool->hand);
    }
}

static bool promote(zone_job *job, zone_pool *from, zone_word block)
{
    const zone_word span = span_of(block);
    for (zone_pool *to = first_pool(job->heap); to != from; to = slower_pool(to)) {
        if (is_exclusive(to) || span > job->budget) {
            continue;
        }
        /* Pinned meanwhile, or what it displaces might displace it. */
        const zone_word pinning = pin(block);
        job->budget -= span;
        const zone_word gap = zonekit_find_room(job, to, span, PROMOTION_VICTIM_AGE);
        job->budget += span;
        zonekit_unpin(from, block, pinning);
        if (gap != 0) {
            zonekit_move(job, from, block, to, gap);
            return true;
        }
    }
    return false;
}

static void tidy_stray(zone_job *job, zone_pool *pool, zone_word block)
{
    const zone_word start = gap_start(block);
    const zone_word end = block + span_of(block);
    if (end + (is_free(end) ? free_span(end) : 0) >= pool->frontier) {
        zonekit_move_frontier(pool, start);
    } else if (age_of(block) >= LONELY_STRAY_AGE &&
               end - block < (pool->frontier - block) >> LONELY_STRAY_SHIFT) {
        (void)zonekit_vacate(job, pool, start, end - start);
    }
}

/* A silent block could be in heavy use in a slow pool unnoticed; once purged, its next use
 * brings it to the fastest. A sticky one could be pinned again in the midst of the cache. */
static bool is_better_purged(const zone_heap *heap, const zone_pool *pool, zone_word block)
{
    return (is_silent(block) && pool != first_pool(heap) && age_of(block) >= IDLE_AGE) ||
           (heap->is_tight && (peek(block) & BLOCK_STICKY));
}

/* Does what the block under the hand needs. After one failure to promote, only a block
 * below `hopeless_span` is likely to find room. */
static void attend(zone_job *job, zone_pool *pool, zone_word *hopeless_span)
{
    const zone_word block = pool->hand;
    if (job->may_purge && is_better_purged(job->heap, pool, block)) {
        zonekit_purge(job, pool, block);
    } else if (age_of(block) == 0 && span_of(block) < *hopeless_span) {
        if (!promote(job, pool, block)) {
            *hopeless_span = span_of(block) >> 1;
        }
    } else if (block < pool->frontier && !is_roomy(pool)) {
        tidy_stray(job, pool, block);
    }
}

/* Moves the hand of each pool on by `steps` blocks, or to the end of its lap. */
static void tend(zone_job *job, unsigned steps)
{
    for (zone_pool *pool = first_pool(job->heap); pool != NULL; pool = slower_pool(pool)) {
        const bool is_slow = pool != first_pool(job->heap);
        const zone_word suspect = is_slow ? BLOCK_STICKY | BLOCK_WATCHED : BLOCK_STICKY;
        zone_word hopeless_span = is_slow ? NO_ADDRESS : 0;
        start_lap(pool);
        zone_word block = pool->hand;
        for (unsigned left = steps; left != 0 && block != 0; --left) {
            /* Most blocks only need ageing. */
            if (((peek(block) & suspect) || (is_slow && age_of(block) == 0) ||
                 block < pool->frontier) &&
                is_movable(block)) {
                pool->hand = block;
                attend(job, pool, &hopeless_span);
                block = pool->hand;
            }
            block = pass_over(pool, block);
        }
        pool->hand = block;
    }
}

/* An allocation that missed the fastest pool does a little upkeep. So does every allocation,
 * and up to a frame's worth, if the heap needs it and the program never calls zone_upkeep(). */
void zonekit_tend_after(zone_job *job, zone_pool *pool, zone_word block, bool missed)
{
    const zone_heap *const heap = job->heap;
    const bool neglected = heap->is_tight && !heap->has_upkeep && first_pool(heap)->slower != 0;
    if (missed || neglected) {
        const unsigned most = is_cache(block) ? steps_for(span_of(block)) : MOST_STEPS;
        const zone_word pinning = pin(block);
        job->budget = ZONE_DEFAULT_UPKEEP_BYTES;
        tend(job, neglected ? most : STEPS_PER_MISS);
        zonekit_unpin(pool, block, pinning);
    }
}

size_t zone_upkeep(zone_heap *heap, size_t byte_budget)
{
    const zone_word budget =
        (zone_word)(byte_budget < MAX_POOL_BYTES ? byte_budget : MAX_POOL_BYTES);
    zone_job job = {heap, budget, true};
    zonekit_enter(heap);
    TRACE_CALL(heap, .kind = ZONE_CALL_UPKEEP);
    heap->has_upkeep = true;
    if (heap->has_cache) {
        tend(&job, first_pool(heap)->slower ? MOST_STEPS : STEPS_PER_FRAME_ONE_POOL);
    }
    zonekit_leave(heap);
    return budget - job.budget;
}
