/* The baseline: a least-recently-used cache with no headers, fragmentation or scratch blocks. */
#ifndef BENCH_LRU_H
#define BENCH_LRU_H

#include <stdint.h>

#include "workload.h"

/* The cost of all its loads, from empty, when payloads may fill every byte of RAM. */
uint64_t lru_cost(const workload *work);

#endif
