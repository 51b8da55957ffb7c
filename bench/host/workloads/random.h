/* SplitMix64 rather than rand(), so that a seed does not depend on the C library's generator. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* From 0 up to, but not including, 1. */
static inline double random_unit(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline size_t random_below(uint64_t *state, size_t limit)
{
    return (size_t)(random_unit(state) * (double)limit);
}

static inline double random_between(uint64_t *state, double low, double high)
{
    return low + random_unit(state) * (high - low);
}

/* Every doubling between the bounds is as likely as any other. */
static inline double random_log_between(uint64_t *state, double low, double high)
{
    return low * pow(high / low, random_unit(state));
}

#endif
