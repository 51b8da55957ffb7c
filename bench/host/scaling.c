/* Usage: scaling churn|retag|purge POOLS BLOCKS TOTAL_BYTES
 * Keeps BLOCKS blocks of random sizes in equal pools, measures a run of calls, and prints their
 * number.
 *   churn  frees a random pinned block and allocates another: counted as one call
 *   retag  uses a random cache block
 *   purge  allocates cache in a full heap, a quarter of it pinned: counted if it purges */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"
#include "zonekit/zone.h"

enum { CALLS = 20000, PURGING_CALLS = 2000 };
enum { POOLS_MAX = 16, SIZE_MIN = 16, SIZE_SPREAD = 225, PINNED_PERIOD = 4 };

typedef struct bench {
    zone_heap *heap;
    void **blocks; /* each is also its block's owner, if that has one */
    size_t count;
    size_t purges;
    uint32_t random;
} bench;

static uint32_t random_below(bench *state, size_t limit)
{
    state->random = state->random * 1664525 + 1013904223;
    return (uint32_t)((state->random * (uint64_t)limit) >> 32);
}

static size_t random_size(bench *state)
{
    return SIZE_MIN + random_below(state, SIZE_SPREAD);
}

static void *checked(void *pointer)
{
    if (!pointer) {
        fputs("scaling: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

static void count_purge(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)from;
    ((bench *)context)->purges += to == NULL;
}

static void add_pinned(bench *state, size_t index)
{
    state->blocks[index] =
        checked(zone_alloc(state->heap, random_size(state), ZONE_TAG_STATIC, NULL));
}

static void add_cache(bench *state, size_t index)
{
    checked(zone_alloc(state->heap, random_size(state), ZONE_TAG_CACHE, &state->blocks[index]));
}

static size_t churn(bench *state)
{
    for (size_t i = 0; i < state->count; i++) {
        add_pinned(state, i);
    }
    /* A heap that has only just been filled has no holes, so replace every block about twice. */
    for (size_t i = 0; i < 2 * state->count; i++) {
        const size_t index = random_below(state, state->count);
        zone_free(state->heap, state->blocks[index]);
        add_pinned(state, index);
    }
    for (size_t i = 0; i < CALLS; i++) {
        void **block = &state->blocks[random_below(state, state->count)];
        const size_t size = random_size(state);
        MEASURED(zone_free(state->heap, *block);
                 *block = zone_alloc(state->heap, size, ZONE_TAG_STATIC, NULL));
        checked(*block);
    }
    return CALLS;
}

static size_t retag(bench *state)
{
    for (size_t i = 0; i < state->count; i++) {
        add_cache(state, i);
    }
    for (size_t i = 0; i < CALLS; i++) {
        void *block = checked(state->blocks[random_below(state, state->count)]);
        MEASURED(zone_change_tag(state->heap, block, ZONE_TAG_CACHE));
    }
    return CALLS;
}

/* Uses random objects until one is missing, and returns its owner. */
static void **next_miss(bench *state, size_t objects)
{
    for (;;) {
        void **owner = &state->blocks[random_below(state, objects)];
        if (!*owner) {
            return owner;
        }
        zone_change_tag(state->heap, *owner, ZONE_TAG_CACHE);
    }
}

/* There are twice as many objects as fit. Every allocation is measured, so the few that find free
 * space add to the cost of those that purge. */
static size_t purge(bench *state)
{
    const size_t objects = 2 * state->count;
    for (size_t i = 0; i < objects && state->purges < PURGING_CALLS; i++) {
        if (i < state->count && i % PINNED_PERIOD == 0) {
            checked(zone_alloc(state->heap, random_size(state), ZONE_TAG_STATIC, NULL));
        } else {
            add_cache(state, i);
        }
    }
    size_t purging_calls = 0;
    for (size_t i = 0; i < PURGING_CALLS; i++) {
        void **owner = next_miss(state, objects);
        const size_t size = random_size(state);
        state->purges = 0;
        MEASURED(zone_alloc(state->heap, size, ZONE_TAG_CACHE, owner));
        checked(*owner);
        purging_calls += state->purges > 0;
    }
    return purging_calls;
}

int main(int argc, char **argv)
{
    const size_t pool_count = argc == 5 ? strtoul(argv[2], NULL, 10) : 0;
    if (pool_count < 1 || pool_count > POOLS_MAX) {
        fputs("usage: scaling churn|retag|purge POOLS BLOCKS TOTAL_BYTES\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t pool_size = strtoul(argv[4], NULL, 10) / pool_count;
    char *memory = checked(malloc(pool_size * pool_count));
    zone_pool_config pools[POOLS_MAX];
    for (size_t i = 0; i < pool_count; i++) {
        pools[i] = (zone_pool_config){.base = memory + i * pool_size, .size = pool_size};
    }
    bench state = {.count = strtoul(argv[3], NULL, 10), .random = 1};
    const zone_config config = {
        .pools = pools, .pool_count = pool_count, .context = &state, .on_evict = count_purge};
    state.heap = checked(zone_init(&config));
    state.blocks = checked(calloc(2 * state.count + 1, sizeof *state.blocks));

    const size_t calls = strcmp(argv[1], "churn") == 0   ? churn(&state)
                         : strcmp(argv[1], "retag") == 0 ? retag(&state)
                                                         : purge(&state);
    printf("%zu\n", calls);
    free(state.blocks);
    free(memory);
    return calls > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
