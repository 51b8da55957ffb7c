/* 16.16 fixed-point numbers. One map cell is FIXED_ONE wide. */
#ifndef RAYCASTER_FIXED_H
#define RAYCASTER_FIXED_H

#include <stdint.h>

typedef int32_t fixed;

enum { FIXED_BITS = 16, FIXED_ONE = 1 << FIXED_BITS, FIXED_FRACTION = FIXED_ONE - 1 };

typedef struct vector {
    fixed x;
    fixed y;
} vector;

static inline fixed fixed_multiply(fixed a, fixed b)
{
    return (fixed)((int64_t)a * b >> FIXED_BITS);
}

static inline fixed fixed_abs(fixed a)
{
    return a < 0 ? -a : a;
}

/* 1 / |a|, at most 256, with a 32-bit division: the ARM7TDMI divides in software. */
static inline fixed fixed_reciprocal(fixed a)
{
    const uint32_t magnitude = (uint32_t)fixed_abs(a);
    return (fixed)(UINT32_MAX / (magnitude < 256 ? 256 : magnitude));
}

static inline fixed dot(vector a, vector b)
{
    return fixed_multiply(a.x, b.x) + fixed_multiply(a.y, b.y);
}

#endif
