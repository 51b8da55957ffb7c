/* Counts the instructions of single calls under `callgrind --collect-atstart=no`. Each count
 * includes the few instructions that switch counting, which an empty MEASURED() gives alone. */
#ifndef ZONEKIT_BENCH_MEASURE_H
#define ZONEKIT_BENCH_MEASURE_H

#include <valgrind/callgrind.h>

#define MEASURED(...)                                                                              \
    do {                                                                                           \
        CALLGRIND_TOGGLE_COLLECT;                                                                  \
        __VA_ARGS__;                                                                               \
        CALLGRIND_TOGGLE_COLLECT;                                                                  \
    } while (0)

#endif
