/* The fixture in an arena of several megabytes. */
#ifndef ZONEKIT_TESTS_LARGE_ARENA_H
#define ZONEKIT_TESTS_LARGE_ARENA_H

#include "../core/fixture.h"

#define KILOBYTE ((size_t)1024)
#define MEGABYTE (1024 * KILOBYTE)

/* Resets the fixture, and adds a pool of each size that is not 0. */
static inline void reset_large(size_t first_size, size_t second_size)
{
    static unsigned char arena[9 * MEGABYTE] __attribute__((aligned(4096)));
    const size_t needed = first_size + second_size + KILOBYTE;
    assert_true(needed <= sizeof arena);
    fixture_reset_in(arena, needed);
    fixture_add_pool(first_size, 0);
    if (second_size != 0) {
        fixture_add_pool(second_size, 0);
    }
}

static inline zone_heap *large_heap(size_t first_size, size_t second_size)
{
    reset_large(first_size, second_size);
    return fixture_start();
}

/* A heap in which small pinned blocks alternate with small cache, and only the rest has room. */
static inline zone_heap *crumbled_heap(void **owners, size_t count, const zone_policy *policy)
{
    reset_large(8 * MEGABYTE, 0);
    fixture.config.policy = policy;
    zone_heap *heap = fixture_start();
    for (size_t i = 0; i < count; i++) {
        assert_non_null(zone_alloc(heap, 24, ZONE_TAG_STATIC, &owners[i]));
    }
    for (size_t i = 0; i < count; i += 2) {
        assert_int_equal(zone_change_tag(heap, owners[i], ZONE_TAG_CACHE), ZONE_OK);
    }
    return heap;
}

#endif
