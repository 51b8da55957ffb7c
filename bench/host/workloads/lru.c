#include "lru.h"

#include <stdlib.h>

/* The list of uses is itself the queue: the least recently used asset is at the earliest use that
 * is still its asset's latest. */
uint64_t lru_cost(const workload *work)
{
    /* For each resident asset, the number of uses up to and including its latest; otherwise 0. */
    size_t *latest = checked(calloc(work->asset_count, sizeof *latest));
    size_t oldest = 0;
    size_t resident_bytes = 0;
    uint64_t cost = 0;
    for (size_t now = 0; now < work->use_count; now++) {
        const uint32_t asset = work->uses[now];
        if (latest[asset] == 0) {
            cost += load_cost(work->sizes[asset]);
            resident_bytes += work->sizes[asset];
        }
        latest[asset] = now + 1;
        while (resident_bytes > work->ram) {
            const uint32_t victim = work->uses[oldest++];
            if (latest[victim] == oldest) {
                latest[victim] = 0;
                resident_bytes -= work->sizes[victim];
            }
        }
    }
    free(latest);
    return cost;
}
