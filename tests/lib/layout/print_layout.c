/* Prints a digest of where blocks lie all through a fixed random run. Every build that claims
 * the 32-bit layout must print the same.
 * With --without-cache the run is one that ZONE_NO_CACHE supports, and it is made again with lock
 * callbacks, which must change nothing. */
#include "../core/model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { RUNS = 64, STEPS = 4000 };

static bool digest_block(void *context, const zone_block_info *block)
{
    uint64_t *digest = context;
    const size_t facts[] = {block->pool, block->offset, block->span, (size_t)block->tag};
    for (size_t i = 0; i < COUNT_OF(facts) && block->tag != ZONE_TAG_FREE; i++) {
        *digest = (*digest ^ facts[i]) * 0x100000001B3U;
    }
    return true;
}

static uint64_t digest_run(uint32_t run, model_totals *totals)
{
    uint64_t digest = 0;
    zone_heap *heap = model_start_seeded(1 + run % 8, run);
    for (int step = 1; step <= STEPS; step++) {
        model_step(step % 1000 == 0);
        if (step % 10 == 0) {
            zone_walk(heap, digest_block, &digest);
        }
    }
    model_finish(totals);
    return digest;
}

int main(int argc, char **argv)
{
    model_options.without_cache = argc > 1 && strcmp(argv[1], "--without-cache") == 0;
    for (uint32_t run = 0; run < RUNS; run++) {
        model_totals totals = {0};
        model_options.locked = false;
        const uint64_t digest = digest_run(run, &totals);
        printf("run %" PRIu32 ": %016" PRIx64 ", %zu refusals, %zu purges, %zu moves\n", run,
               digest, totals.failures, totals.purges, totals.moves);

        model_options.locked = true;
        if (model_options.without_cache && digest_run(run, &totals) != digest) {
            fprintf(stderr, "run %" PRIu32 " differs with lock callbacks\n", run);
            return 1;
        }
    }
    return 0;
}
