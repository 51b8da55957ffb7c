/* The patterns of use. A seed picks the machine and the pattern's parameters as well as the uses.
 */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <stddef.h>
#include <stdint.h>

#include "workload.h"

size_t shape_count(void);
const char *shape_name(size_t index);

workload workload_generate(size_t shape_index, uint64_t seed);
void workload_free(workload *work);

#endif
