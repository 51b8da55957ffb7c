/* A workload is a machine and a list of uses of assets. It does not depend on any allocator. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct workload {
    size_t ram;        /* the sum of the pools' sizes */
    size_t fast_bytes; /* the first pool's part of it, when there are two */
    size_t uses_per_frame;
    double scratch_share; /* of the asset being loaded; see scratch_size() */
    uint32_t *sizes;      /* of each asset */
    size_t asset_count;
    uint32_t *uses; /* indexes into `sizes`, in order of use */
    size_t use_count;
} workload;

/* Storage charges for a seek as well as for the bytes. */
static inline uint64_t load_cost(size_t size)
{
    return (uint64_t)size + 4096;
}

static inline size_t scratch_size(const workload *work, size_t asset_size)
{
    const size_t least = 1024;
    const size_t size = (size_t)(work->scratch_share * (double)asset_size);
    return size > least ? size : least;
}

static inline _Noreturn void fail(const char *reason)
{
    fprintf(stderr, "host_workloads: %s\n", reason);
    exit(EXIT_FAILURE);
}

static inline void *checked(void *pointer)
{
    if (!pointer) {
        fail("out of memory");
    }
    return pointer;
}

#endif
