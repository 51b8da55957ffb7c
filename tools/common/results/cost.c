#include "common/results/cost.h"

#include <string.h>

#include "common/support/memory.h"

uint64_t pool_bytes(const board *target)
{
    uint64_t total = 0;
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        total += target->pools[pool].size;
    }
    return total;
}

void activity_count_eviction(activity *counts, const zone_block_info *from,
                             const zone_block_info *to)
{
    if (to == NULL) {
        counts->purges++;
        return;
    }
    counts->moves++;
    counts->moved_bytes += from->size;
    counts->pools[from->pool].words_moved_out += words_in(from->size);
    counts->pools[to->pool].words_moved_in += words_in(from->size);
}

void activity_add(activity *sum, const activity *part, size_t pool_count)
{
    sum->loads += part->loads;
    sum->load_bytes += part->load_bytes;
    sum->rebuilds += part->rebuilds;
    sum->moves += part->moves;
    sum->moved_bytes += part->moved_bytes;
    sum->purges += part->purges;
    for (size_t pool = 0; pool < pool_count; pool++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            sum->pools[pool].accesses[kind] += part->pools[pool].accesses[kind];
        }
        sum->pools[pool].words_moved_out += part->pools[pool].words_moved_out;
        sum->pools[pool].words_moved_in += part->pools[pool].words_moved_in;
    }
}

void activity_clear(activity *counts, size_t pool_count)
{
    memset(counts, 0, offsetof(activity, pools) + pool_count * sizeof(pool_counts));
}

uint64_t activity_accesses(const activity *counts, size_t first_pool, size_t pool_count)
{
    uint64_t sum = 0;
    for (size_t pool = first_pool; pool < pool_count; pool++) {
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            sum += counts->pools[pool].accesses[kind];
        }
    }
    return sum;
}

double storage_seconds(const board *target, uint64_t loads, uint64_t bytes)
{
    return (double)loads * target->storage_latency.value +
           (double)bytes / target->storage_rate.value;
}

stall_range cost_of(const board *target, const activity *counts)
{
    stall_range cost = {0};
    const cycle_range *fast = target->pools[0].cycles;
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        const cycle_range *cycles = target->pools[pool].cycles;
        const pool_counts *used = &counts->pools[pool];
        for (size_t kind = 0; pool > 0 && kind < ACCESS_KINDS; kind++) {
            const double accesses = (double)used->accesses[kind];
            cost.low.slow_tier += accesses * MAX(cycles[kind].low - fast[kind].low, 0);
            cost.high.slow_tier += accesses * MAX(cycles[kind].high - fast[kind].low, 0);
        }
        const double reads = (double)used->words_moved_out;
        const double writes = (double)used->words_moved_in;
        cost.low.moves += reads * cycles[ACCESS_READ_32].low + writes * cycles[ACCESS_WRITE_32].low;
        cost.high.moves +=
            reads * cycles[ACCESS_READ_32].high + writes * cycles[ACCESS_WRITE_32].high;
    }
    const double cycle = 1 / target->clock.value;
    const double storage = storage_seconds(target, counts->loads, counts->load_bytes);
    return (stall_range){{cost.low.slow_tier * cycle, storage, cost.low.moves * cycle},
                         {cost.high.slow_tier * cycle, storage, cost.high.moves * cycle}};
}

double stall_total(const stall *parts)
{
    return parts->slow_tier + parts->storage + parts->moves;
}

double stall_part(const stall *parts, stall_cause cause)
{
    return cause == STALL_SLOW_TIER ? parts->slow_tier
           : cause == STALL_STORAGE ? parts->storage
                                    : parts->moves;
}

void stall_add(stall *sum, const stall *part)
{
    sum->slow_tier += part->slow_tier;
    sum->storage += part->storage;
    sum->moves += part->moves;
}

stall_cause stall_main_cause(const stall *parts)
{
    if (parts->storage >= parts->slow_tier && parts->storage >= parts->moves) {
        return STALL_STORAGE;
    }
    return parts->slow_tier >= parts->moves ? STALL_SLOW_TIER : STALL_MOVES;
}

const char *stall_cause_text(stall_cause cause)
{
    static const char *const texts[STALL_CAUSES] = {"slow RAM", "storage", "moves"};
    return texts[cause];
}
