/* Prints a digest of where blocks lie all through a fixed random run. Every build that claims
 * the 32-bit layout must print the same. */
#include "../core/model.h"

#include <inttypes.h>
#include <stdio.h>

enum { RUNS = 64, STEPS = 4000 };

static uint64_t digest;

static bool digest_block(void *context, const zone_block_info *block)
{
    (void)context;
    const size_t facts[] = {block->pool, block->offset, block->span, (size_t)block->tag};
    for (size_t i = 0; i < COUNT_OF(facts) && block->tag != ZONE_TAG_FREE; i++) {
        digest = (digest ^ facts[i]) * 0x100000001B3U;
    }
    return true;
}

int main(void)
{
    for (uint32_t run = 0; run < RUNS; run++) {
        model_totals totals = {0};
        zone_heap *heap = model_start_seeded(1 + run % 8, run);
        for (int step = 1; step <= STEPS; step++) {
            model_step(step % 1000 == 0);
            if (step % 10 == 0) {
                zone_walk(heap, digest_block, NULL);
            }
        }
        model_finish(&totals);
        printf("run %" PRIu32 ": %016" PRIx64 ", %zu refusals, %zu purges, %zu moves\n", run,
               digest, totals.failures, totals.purges, totals.moves);
    }
    return 0;
}
