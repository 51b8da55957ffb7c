/* How cache gives way: it moves to free space, or down to a slower pool, or is purged. */
#include "bins.h"
#include "checks.h"

/* A reload costs a seek as well as its bytes: about as much as this many bytes. */
#define SEEK_BYTES 4096U

/* Older cache is not worth a copy within its own pool. */
#define OLDEST_WORTH_MOVING 8U

typedef struct zone_range {
    zone_word start, end;
} zone_range;

static void announce(const zone_job *job, const zone_block_info *from, const zone_block_info *to)
{
    const zone_config *const config = config_of(job->heap);
    if (config->on_evict != NULL) {
        config->on_evict(config->context, from, to);
    }
}

void zonekit_purge(const zone_job *job, zone_pool *pool, zone_word block)
{
    zone_block_info info;
    zonekit_describe(pool, block, &info);
    job->heap->is_tight = true;
    report_overrun(job->heap, block);
    tell_owner(job->heap, block, NULL);
    zonekit_close_payload(block, true);
    zonekit_release(pool, block, (zone_word)info.span);
    announce(job, &info, NULL);
}

/* Tells the owner and the observer of a block that now lies at `block`. */
void zonekit_settle(zone_job *job, const zone_block_info *from, zone_pool *pool, zone_word block)
{
    zone_block_info to;
    zonekit_seal_payload(block, (zone_word)from->size);
    zonekit_describe(pool, block, &to);
    tell_owner(job->heap, block, to.payload);
    job->budget -= (zone_word)from->size;
    zonekit_note_stray(pool, block);
    announce(job, from, &to);
}

/* Moves a block to the top of the free block `gap`. */
void zonekit_move(zone_job *job, zone_pool *from, zone_word block, zone_pool *to, zone_word gap)
{
    zone_block_info info;
    zonekit_describe(from, block, &info);
    report_overrun(job->heap, block);
    const zone_word span = (zone_word)info.span;
    const zone_word at = top_of_gap(gap, span);
    zonekit_write_header(at, zonekit_take(to, gap, at, span), peek(block), address_of(info.owner));
    zonekit_copy_raw(at + HEADER_BYTES, block + HEADER_BYTES, (zone_word)info.size);
    zonekit_close_payload(block, true);
    zonekit_settle(job, &info, to, at);
    zonekit_release(from, block, span);
}

/* What it would cost to lose the block: its reload, discounted by its age. */
static zone_word worth_of(zone_word block)
{
    if (is_free(block)) {
        return 0;
    }
    /* Scaled down so that a whole pool's worth fits in a word. */
    return ((span_of(block) + SEEK_BYTES) >> (2 + age_of(block) * 3 / 4)) + 1;
}

/* The start of the run of free and cache blocks that holds `span` bytes and is worth
 * least, among those near the hand with no block younger than `min_age`; or 0.
 * The run does not touch `avoid`, so clearing it leaves that range as it is. */
static zone_word cheapest_run(zone_pool *pool, zone_word span, unsigned min_age, zone_range avoid)
{
    zone_word best = 0;
    zone_word best_worth = NO_ADDRESS;
    zone_word start = pool->hand ? gap_start(pool->hand) : zonekit_scan_start(pool);
    const zone_word origin = start;
    bool wrapped = pool->hand == 0;
    zone_word last_start = pool->end;
    zone_word worth = 0;
    zone_word block = start;
    for (zone_word steps = 0; (start < last_start || !wrapped) &&
                              steps < (best ? steps_for(span) : most_steps_for(span));
         ++steps) {
        if (block == pool->end) {
            start = block;
        } else if (is_pinned(block) || (!is_free(block) && age_of(block) < min_age) ||
                   (block < avoid.end ? block + span_of(block) >= avoid.start
                                      : gap_start(block) < avoid.end)) {
            block = start = scan_next(pool, block);
            worth = 0;
        } else {
            worth += worth_of(block);
            block += span_of(block);
            for (; block - start >= span; start += span_of(start)) {
                if (worth < best_worth) {
                    best_worth = worth;
                    best = start;
                }
                worth -= worth_of(start);
            }
        }
        if (start == pool->end && !wrapped) {
            wrapped = true;
            last_start = origin;
            block = start = zonekit_scan_start(pool);
            worth = 0;
        }
    }
    return best ? gap_start(best) : 0;
}

/* The place of cache older than the block: in a slower pool or, last of all, in its own. */
static zone_word place_of_older(const zone_job *job, const zone_pool *pool, zone_word block,
                                zone_pool *to, zone_range window)
{
    const unsigned age = age_of(block);
    if (to == pool) {
        return job->may_purge && age <= OLDEST_WORTH_MOVING
                   ? cheapest_run(to, span_of(block), age + IDLE_AGE, window)
                   : 0;
    }
    const zone_word hole = zonekit_find_free(&to->pinned_bins, span_of(block), QUICK_PROBES);
    return hole == 0 && job->may_purge ? cheapest_run(to, span_of(block), age, window) : hole;
}

/* Moves a block out of the window: into free space if there is any, else over older cache. */
static bool rehouse(zone_job *job, zone_pool *pool, zone_word block, zone_range window)
{
    const zone_word span = span_of(block);
    for (zone_pool *to = first_pool(job->heap); to != NULL; to = slower_pool(to)) {
        const zone_word gap = zonekit_find_free(&to->cache_bins, span, QUICK_PROBES);
        if (gap != 0 && !is_exclusive(to) &&
            top_of_gap(gap, span) - window.start >= window.end - window.start) {
            zonekit_move(job, pool, block, to, gap);
            return true;
        }
    }
    zone_pool *to = pool;
    zone_word gap = 0;
    do {
        to = to->slower ? slower_pool(to) : pool;
        gap = is_exclusive(to) ? 0 : place_of_older(job, pool, block, to, window);
    } while (gap == 0 && to != pool);
    if (gap == 0) {
        return false;
    }
    for (zone_word victim; (victim = obstacle(gap, span)) != 0;) {
        zonekit_purge(job, to, victim);
    }
    zonekit_move(job, pool, block, to, gap);
    return true;
}

/* A tight heap purges what upkeep would soon purge anyway. A fresh stray is silent only
 * because it has had no time to be used again. */
static bool is_worth_moving(const zone_job *job, const zone_pool *pool, zone_word block)
{
    const bool fresh_stray =
        block < pool->frontier && is_silent(block) && age_of(block) <= IDLE_AGE;
    const bool doomed = job->may_purge && job->heap->is_tight && !fresh_stray &&
                        (peek(block) & (BLOCK_STICKY | BLOCK_WATCHED));
    return is_movable(block) && !doomed;
}

/* Makes `start`, which begins a run of free and cache blocks, a free block of `span` bytes. */
bool zonekit_vacate(zone_job *job, zone_pool *pool, zone_word start, zone_word span)
{
    const zone_range window = {start, start + span};
    for (zone_word block; (block = obstacle(start, span)) != 0;) {
        if (!is_cache(block) || span_of(block) > job->budget) {
            return false;
        }
        if (!is_worth_moving(job, pool, block) || !rehouse(job, pool, block, window)) {
            if (!job->may_purge) {
                return false;
            }
            zonekit_purge(job, pool, block);
        }
    }
    return true;
}

zone_word zonekit_find_room(zone_job *job, zone_pool *pool, zone_word span, unsigned min_age)
{
    zone_word gap = zonekit_find_free(&pool->cache_bins, span, QUICK_PROBES);
    if (gap == 0) {
        gap = cheapest_run(pool, span, min_age, (zone_range){0, 0});
    }
    return gap != 0 && zonekit_vacate(job, pool, gap, span) ? gap : 0;
}
