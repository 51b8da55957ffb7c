/* Pools and blocks too large for the core tests' arena. */
#include "../core/fixture.h"

#include <sys/mman.h>

#define MEGABYTE ((size_t)1 << 20)

static zone_pool_config pools[2];
static zone_config config = {.pools = pools};

/* Pages that are never touched cost nothing. */
static zone_heap *mapped_heap(size_t pool_count, size_t pool_size)
{
    for (size_t i = 0; i < config.pool_count; i++) {
        munmap(pools[i].base, pools[i].size);
    }
    for (size_t i = 0; i < pool_count; i++) {
        pools[i].size = pool_size;
        pools[i].base = mmap(NULL, pool_size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        assert_ptr_not_equal(pools[i].base, MAP_FAILED);
    }
    config.pool_count = pool_count;
    zone_heap *heap = zone_init(&config);
    assert_non_null(heap);
    return heap;
}

static void mark_ends(unsigned char *block, size_t size)
{
    write_pattern(block, 64, 1);
    write_pattern(block + size - 64, 64, 2);
}

static void assert_ends(const unsigned char *block, size_t size)
{
    assert_pattern(block, 64, 1);
    assert_pattern(block + size - 64, 64, 2);
}

/* A header has few bits for the size, so its form must change near some power of two. */
TEST(sizes_around_each_power_of_two_keep_contents_and_owner)
{
    zone_heap *heap = mapped_heap(2, 8 * MEGABYTE);
    for (size_t power = 256; power <= 2 * MEGABYTE; power *= 2) {
        for (size_t size = power - 96; size < power + 16; size += 4) {
            void *owner = NULL;
            void *block = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
            mark_ends(block, size);
            assert_int_equal(zone_change_owner(heap, block, &owner), ZONE_OK);
            assert_int_equal(zone_change_tag(heap, block, size & 4 ? 8 : 5), ZONE_OK);
            assert_non_null(zone_realloc(heap, block, size + 40));
            assert_ends(owner, size);
            assert_non_null(zone_realloc(heap, owner, size));
            assert_ends(owner, size);
            assert_int_equal(zone_check(heap), ZONE_OK);
            zone_free(heap, owner);
            assert_null(owner);
        }
    }
    assert_int_equal(zone_last_error(heap).status, ZONE_OK);
}

TEST(the_largest_request_succeeds_around_each_power_of_two)
{
    for (size_t power = 65536; power <= MEGABYTE; power *= 2) {
        const size_t control = zone_get_stats(mapped_heap(1, power), 0).control_bytes;
        for (size_t size = power + control - 64; size < power + control + 64; size += 4) {
            zone_heap *heap = mapped_heap(1, size);
            const size_t largest = zone_get_stats(heap, 0).largest_free;
            assert_null(zone_alloc(heap, largest + 1, ZONE_TAG_STATIC, NULL));
            void *block = zone_alloc(heap, largest, ZONE_TAG_STATIC, NULL);
            assert_non_null(block);
            mark_ends(block, largest);
            assert_int_equal(zone_check(heap), ZONE_OK);
        }
    }
}

TEST(large_cache_is_moved_and_purged_whole)
{
    enum { LUMP_BYTES = 700000 };
    static void *lumps[40];
    uint32_t random = 1;
    size_t moves = 0;
    zone_heap *heap = mapped_heap(2, 4 * MEGABYTE);
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        void *const previous = i > 0 ? lumps[i - 1] : NULL;
        mark_ends(zone_alloc(heap, LUMP_BYTES, ZONE_TAG_CACHE, &lumps[i]), LUMP_BYTES);
        void *pinned = zone_alloc(heap, next_random(&random) % (3 * MEGABYTE), 1, NULL);
        /* Uses pay for moves. */
        for (size_t k = i - i % 4; k < i; k++) {
            assert_true(!lumps[k] || zone_change_tag(heap, lumps[k], ZONE_TAG_CACHE) == ZONE_OK);
        }
        zone_free(heap, pinned);
        zone_upkeep(heap, SIZE_MAX);
        moves += previous && lumps[i - 1] && lumps[i - 1] != previous;
        for (size_t k = 0; k <= i; k++) {
            if (lumps[k]) {
                assert_ends(lumps[k], LUMP_BYTES);
            }
        }
        assert_int_equal(zone_check(heap), ZONE_OK);
    }
    assert_true(moves > 0);
    assert_int_equal(zone_last_error(heap).status, ZONE_OK);
}

static void end_frames(zone_heap *heap, int count)
{
    for (int frame = 0; frame < count; frame++) {
        zone_upkeep(heap, 0);
    }
}

TEST(a_huge_block_outlasts_one_that_has_been_idle_for_longer)
{
    for (size_t size = 128 * MEGABYTE; size <= 256 * MEGABYTE; size *= 2) {
        for (int age = 2; age <= 4; age++) {
            void *stale = NULL;
            void *huge = NULL;
            zone_heap *heap = mapped_heap(1, size + 2 * MEGABYTE);
            assert_non_null(zone_alloc(heap, MEGABYTE, ZONE_TAG_STATIC, &stale));
            assert_non_null(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL));
            assert_int_equal(zone_change_tag(heap, stale, ZONE_TAG_CACHE), ZONE_OK);
            end_frames(heap, 100);
            assert_non_null(zone_alloc(heap, size, ZONE_TAG_CACHE, &huge));
            end_frames(heap, age);
            assert_non_null(zone_alloc(heap, MEGABYTE, ZONE_TAG_STATIC, NULL));
            assert_null(stale);
            assert_non_null(huge);
        }
    }
}

TEST(a_hundred_thousand_blocks_come_and_go)
{
    static void *blocks[100000];
    zone_heap *heap = mapped_heap(2, 8 * MEGABYTE);
    const zone_stats empty = zone_get_stats(heap, ZONE_ALL_POOLS);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_non_null(zone_alloc(heap, 8 + i % 50, i % 3 ? 8 : 5, &blocks[i]));
    }
    const zone_stats full = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_int_equal(full.pinned_blocks + full.cached_blocks, COUNT_OF(blocks));
    assert_int_equal(zone_check(heap), ZONE_OK);
    zone_free_tags(heap, 1, ZONE_TAG_MAX);
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).largest_free, empty.largest_free);
}

TEST(a_huge_pool_serves_up_to_its_limit)
{
    const size_t size = (sizeof(size_t) > 4 ? 5000 : 1024) * MEGABYTE;
    const size_t usable = (sizeof(size_t) > 4 ? 2048 : 1024) * MEGABYTE;
    zone_heap *heap = mapped_heap(1, size);
    const zone_stats stats = zone_get_stats(heap, 0);
    assert_in_range(stats.size, usable, size);
    assert_in_range(stats.largest_free, usable - 4096, usable);
    void *block = zone_alloc(heap, stats.largest_free, ZONE_TAG_LEVEL, NULL);
    assert_non_null(block);
    mark_ends(block, stats.largest_free);
    assert_int_equal(zone_check(heap), ZONE_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_around_each_power_of_two_keep_contents_and_owner),
        cmocka_unit_test(the_largest_request_succeeds_around_each_power_of_two),
        cmocka_unit_test(large_cache_is_moved_and_purged_whole),
        cmocka_unit_test(a_huge_block_outlasts_one_that_has_been_idle_for_longer),
        cmocka_unit_test(a_hundred_thousand_blocks_come_and_go),
        cmocka_unit_test(a_huge_pool_serves_up_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
