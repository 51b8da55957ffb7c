/* How cache gives way: it moves to free space, or down to a slower pool, or is purged. */
#include "bins.h"
#include "checks.h"

/* Blocks looked at to choose a victim, so that the choice costs the same in any heap. */
#define VICTIM_SCAN_STEPS 384U

/* A reload costs a seek as well as its bytes: about as much as this many bytes. */
#define SEEK_BYTES X(0, 4096U)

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

static zone_word worth_of(zone_word block)
{
    if (is_free(block)) {
        return 0;
    }
    /* Scaled down so that a whole pool's worth fits in a word. */
    return ((span_of(block) + SEEK_BYTES) >> 2 >> ((age_of(block) * X(1, 3U)) >> 2)) + 1;
}

/* The start of the run of free and cache blocks that holds `span` bytes and is worth
 * least, among those near the hand with no block younger than `min_age`; or 0. */
static zone_word cheapest_run(zone_pool *pool, zone_word span, unsigned min_age)
{
    zone_word best = 0;
    zone_word best_worth = NO_ADDRESS;
    zone_word start = pool->hand ? gap_start(pool->hand) : zonekit_scan_start(pool);
    zone_word worth = 0;
    bool wrapped = pool->hand == 0;
    zone_word block = start;
    for (zone_word steps = 0; steps < VICTIM_SCAN_STEPS + (best ? 0 : span / MIN_SPAN); ++steps) {
        if (block == pool->end) {
            if (wrapped) {
                break;
            }
            wrapped = true;
            block = start = zonekit_scan_start(pool);
            worth = 0;
        } else if (is_pinned(block) || (!is_free(block) && age_of(block) < min_age)) {
            block = start = zonekit_scan_next(pool, block);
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
    }
    return best ? gap_start(best) : 0;
}

/* Moves a block out of the `span` bytes at `start`: into free space if there is any,
 * and otherwise over older cache in a slower pool. */
static bool rehouse(zone_job *job, zone_pool *pool, zone_word block, zone_word start,
                    zone_word span)
{
    const zone_word needed = span_of(block);
    for (zone_pool *to = first_pool(job->heap); to != NULL; to = slower_pool(to)) {
        const zone_word gap = zonekit_find_free(&to->cache_bins, needed, QUICK_PROBES);
        if (gap != 0 && top_of_gap(gap, needed) - start >= span && !is_exclusive(to)) {
            zonekit_move(job, pool, block, to, gap);
            return true;
        }
    }
    for (zone_pool *to = slower_pool(pool); to != NULL; to = slower_pool(to)) {
        zone_word gap =
            is_exclusive(to) ? 0 : zonekit_find_free(&to->pinned_bins, needed, QUICK_PROBES);
        if (gap == 0 && job->may_purge && !is_exclusive(to)) {
            gap = cheapest_run(to, needed, age_of(block));
        }
        if (gap != 0) {
            for (zone_word victim; (victim = obstacle(gap, needed)) != 0;) {
                zonekit_purge(job, to, victim);
            }
            zonekit_move(job, pool, block, to, gap);
            return true;
        }
    }
    return false;
}

/* Makes `start`, which begins a run of free and cache blocks, a free block of `span` bytes. */
bool zonekit_vacate(zone_job *job, zone_pool *pool, zone_word start, zone_word span)
{
    for (zone_word block; (block = obstacle(start, span)) != 0;) {
        if (!is_cache(block) || span_of(block) > job->budget) {
            return false;
        }
        if ((peek(block) & BLOCK_FIXED) || !rehouse(job, pool, block, start, span)) {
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
        gap = cheapest_run(pool, span, min_age);
    }
    return gap != 0 && zonekit_vacate(job, pool, gap, span) ? gap : 0;
}
