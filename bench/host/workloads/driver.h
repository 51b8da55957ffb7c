/* Plays a workload on a heap, as an asset loader written to the native API would. */
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "workload.h"

enum { POOLS_MAX = 2 };

typedef enum loader_kind {
    LOADER_CACHE,   /* allocates the asset as cache */
    LOADER_PINNED,  /* pins it while it is filled, then retags it */
    LOADER_SCRATCH, /* the same, with a pinned scratch block that lasts for the load */
    LOADER_KINDS
} loader_kind;

typedef struct measures {
    uint64_t cost; /* of all loads, refused ones too, so that refusing saves nothing */
    uint64_t used_bytes;
    uint64_t fast_bytes; /* used while they lay in the first pool */
    uint64_t moved_bytes;
    uint64_t refusals;
} measures;

/* Ends the program if an asset or the heap is damaged. */
measures drive(const workload *work, size_t pool_count, loader_kind loader);

#endif
