/* One heap at a time in a static arena, with guard bytes between its pools. The core tests also
 * run on bare metal, so they use no other memory. */
#ifndef ZONEKIT_TESTS_FIXTURE_H
#define ZONEKIT_TESTS_FIXTURE_H

#include "testing.h"
#include "zonekit/zone.h"

/* No block takes more from its pool, beyond the size and the alignment that it asked for. */
#define MAX_OVERHEAD (8 * ZONE_ALIGNMENT)

/* A reserve holds a block of its size with this alignment, and takes at most this much more. */
#define RESERVE_ALIGNMENT ((size_t)64)
#define MAX_RESERVE_SLACK (RESERVE_ALIGNMENT + MAX_OVERHEAD + 3 * ZONE_ALIGNMENT)

enum { FIXTURE_MAX_POOLS = 16, FIXTURE_ARENA_BYTES = 272 * 1024, PATTERN_MAX_BYTES = 16384 };

typedef struct fixture_state {
    zone_config config;
    zone_pool_config pools[FIXTURE_MAX_POOLS];
    size_t late_pools; /* those after config.pool_count, for zone_add_pool() */
    unsigned char *arena;
    size_t arena_size;
    size_t arena_used;
    size_t errors; /* this and the next three count callbacks */
    size_t purges;
    size_t moves;
    size_t moved_bytes;
    zone_error error; /* the latest that on_error was given */
} fixture_state;

extern fixture_state fixture;

/* Forgets the last heap, and leaves a configuration with counting callbacks and no pools. */
void fixture_reset(void);

/* fixture_reset() with another arena, aligned to 64, for host tests that need a larger one. */
void fixture_reset_in(unsigned char *arena, size_t size);

/* Adds a pool that starts `skew` bytes past a multiple of 64. */
zone_pool_config *fixture_add_pool(size_t size, size_t skew);

/* The same for zone_add_pool(): the heap's configuration does not list it. */
zone_pool_config *fixture_late_pool(size_t size, size_t skew);

size_t fixture_pool_count(void);

zone_heap *fixture_start(void);

/* Resets, adds pools and starts, for aligned pools of one size. */
zone_heap *fixture_heap(size_t pool_count, size_t pool_size);

/* The index of the pool that holds `size` bytes at `block`; fails the test if none does. */
size_t pool_of(const void *block, size_t size);

zone_block_info info_of(zone_heap *heap, void *block);

/* Retags a cache block, or loads it with pattern `seed` if it is gone. True if it was loaded. */
bool look_up(zone_heap *heap, void **owner, size_t size, uint32_t seed);

/* Pins the largest block that a pool has room for, and returns it. */
void *occupy_pool(zone_heap *heap, size_t pool);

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
