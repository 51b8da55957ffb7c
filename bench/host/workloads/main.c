/* Usage: host_workloads FIRST_SEED SEEDS [SHAPE]
 * Plays every shape, or one, on one and two pools with each loader. After a heading, prints a line
 * for each run:
 *   ratio     the cost of its loads over that of a byte-exact LRU in the same RAM
 *   moved     bytes moved over bytes used
 *   fast      the share of the bytes used that lay in the first pool
 *   refusals  allocations that failed
 * The remaining columns describe what the seed chose. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "lru.h"
#include "shapes.h"

static const char *const loader_names[LOADER_KINDS] = {"cache", "pinned", "scratch"};

static void run_shape(size_t shape, uint64_t seed)
{
    workload work = workload_generate(shape, seed);
    const double baseline = (double)lru_cost(&work);
    for (size_t pools = 1; pools <= POOLS_MAX; pools++) {
        for (loader_kind loader = LOADER_CACHE; loader < LOADER_KINDS; loader++) {
            const measures run = drive(&work, pools, loader);
            const double used = (double)run.used_bytes;
            printf("%-16s %4" PRIu64 " %5zu %-7s %8.4f %7.4f %6.4f %8" PRIu64, shape_name(shape),
                   seed, pools, loader_names[loader], (double)run.cost / baseline,
                   (double)run.moved_bytes / used, (double)run.fast_bytes / used, run.refusals);
            printf(" %5zu %6zu %8.0f %10zu\n", work.ram / 1024,
                   (pools == 1 ? work.ram : work.fast_bytes) / 1024, used / (double)work.use_count,
                   work.uses_per_frame);
        }
    }
    workload_free(&work);
}

static bool parse_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static size_t find_shape(const char *name)
{
    size_t shape = 0;
    while (shape < shape_count() && strcmp(name, shape_name(shape)) != 0) {
        shape++;
    }
    return shape;
}

static int usage(void)
{
    fputs("usage: host_workloads FIRST_SEED SEEDS [SHAPE]\nshapes:", stderr);
    for (size_t shape = 0; shape < shape_count(); shape++) {
        fprintf(stderr, " %s", shape_name(shape));
    }
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    uint64_t first_seed = 0;
    uint64_t seeds = 0;
    if (argc < 3 || argc > 4 || !parse_number(argv[1], &first_seed) ||
        !parse_number(argv[2], &seeds) || seeds == 0) {
        return usage();
    }
    const size_t first_shape = argc == 4 ? find_shape(argv[3]) : 0;
    const size_t end_shape = argc == 4 ? first_shape + 1 : shape_count();
    if (first_shape == shape_count()) {
        return usage();
    }

    puts("shape            seed pools loader     ratio   moved   fast refusals"
         " ram_k fast_k mean_use frame_uses");
    for (size_t shape = first_shape; shape < end_shape; shape++) {
        for (uint64_t i = 0; i < seeds; i++) {
            run_shape(shape, first_seed + i);
        }
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail("cannot write the results");
    }
    return EXIT_SUCCESS;
}
