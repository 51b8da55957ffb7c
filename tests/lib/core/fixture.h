/* One heap at a time in a static arena, with guard bytes between its pools. The core tests also
 * run on bare metal, so they use no other memory. */
#ifndef ZONEKIT_TESTS_FIXTURE_H
#define ZONEKIT_TESTS_FIXTURE_H

#include "testing.h"
#include "zonekit/zone.h"

enum { FIXTURE_MAX_POOLS = 16, FIXTURE_ARENA_BYTES = 272 * 1024, PATTERN_MAX_BYTES = 16384 };

typedef struct fixture_state {
    zone_config config;
    zone_pool_config pools[FIXTURE_MAX_POOLS];
    size_t arena_used;
    size_t errors; /* this and the next two count callbacks */
    size_t purges;
    size_t moves;
    zone_error error; /* the latest that on_error was given */
} fixture_state;

extern fixture_state fixture;

/* Forgets the last heap, and leaves a configuration with counting callbacks and no pools. */
void fixture_reset(void);

/* Adds a pool that starts `skew` bytes past a multiple of 64. */
zone_pool_config *fixture_add_pool(size_t size, size_t skew);

zone_heap *fixture_start(void);

/* The three steps above, for aligned pools of one size. */
zone_heap *fixture_heap(size_t pool_count, size_t pool_size);

/* The index of the pool that holds `size` bytes at `block`; fails the test if none does. */
size_t pool_of(const void *block, size_t size);

/* The heap's records are sound, and no byte between the pools has changed. */
void assert_sound(zone_heap *heap);

/* A call has failed for this reason, and has told on_error so. */
void assert_error(zone_heap *heap, zone_status status);

/* Allocates up to `limit` blocks while free space holds them, and returns the count. Block i holds
 * pattern i and, given `owners`, is owned by entry i. */
size_t fill_heap(zone_heap *heap, size_t size, int tag, void **owners, size_t limit);

/* Contents that depend on the seed and the position, of at most PATTERN_MAX_BYTES. */
void write_pattern(void *block, size_t size, uint32_t seed);
void assert_pattern(const void *block, size_t size, uint32_t seed);

/* xorshift32; the state must not be 0. */
uint32_t next_random(uint32_t *random);

#endif
