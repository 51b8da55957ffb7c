/* Each power of two of nanoseconds has 128 buckets, and a bucket remembers its longest entry. */
#include "common/results/histogram.h"

#include <math.h>
#include <stdint.h>

#include "common/support/memory.h"

enum { STEPS_PER_OCTAVE = 128, OCTAVES = 44, BUCKETS = STEPS_PER_OCTAVE * OCTAVES };

struct histogram {
    uint64_t count;
    struct {
        uint64_t count;
        double longest;
    } buckets[BUCKETS];
};

static size_t bucket_of(double seconds)
{
    int octave;
    const double mantissa = frexp(seconds * 1e9, &octave);
    if (!isfinite(mantissa) || octave >= OCTAVES) {
        return BUCKETS - 1;
    }
    if (octave <= 0) {
        return 0;
    }
    return (size_t)octave * STEPS_PER_OCTAVE + (size_t)((2 * mantissa - 1) * STEPS_PER_OCTAVE);
}

histogram *histogram_create(void)
{
    return allocate(1, sizeof(histogram));
}

void histogram_add(histogram *durations, double seconds)
{
    const size_t bucket = bucket_of(seconds);
    durations->count++;
    durations->buckets[bucket].count++;
    durations->buckets[bucket].longest = MAX(durations->buckets[bucket].longest, seconds);
}

double histogram_percentile(const histogram *durations, double fraction)
{
    const double rank = fraction * (double)durations->count;
    uint64_t passed = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        passed += durations->buckets[bucket].count;
        if (passed > 0 && (double)passed >= rank) {
            return durations->buckets[bucket].longest;
        }
    }
    return 0;
}
