/* Faults that porters have met in other allocators; docs/testing.md lists them all. */
#include "fixture.h"

TEST(every_operation_covers_every_pool)
{
    void *owners[3];
    zone_heap *heap = fixture_heap(3, 8192);
    const size_t free_bytes = zone_get_stats(heap, ZONE_ALL_POOLS).free_bytes;
    assert_true(free_bytes > 16384);
    assert_int_equal(fill_heap(heap, 4500, ZONE_TAG_LEVEL, owners, 3), 3);
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).pinned_blocks, 3);
    zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL);
    assert_true(!owners[0] && !owners[1] && !owners[2]);
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).free_bytes, free_bytes);
}

TEST(a_failed_cache_allocation_returns_null_and_reports)
{
    void *owner = NULL;
    zone_heap *heap = fixture_heap(2, 8192);
    fill_heap(heap, 1000, ZONE_TAG_STATIC, NULL, SIZE_MAX);
    assert_null(zone_alloc(heap, 3000, ZONE_TAG_CACHE, &owner));
    assert_null(owner);
    assert_int_equal(fixture.errors, 1);
}

TEST(a_failure_tells_full_from_fragmented)
{
    void *blocks[40];
    zone_heap *heap = fixture_heap(1, 16384);
    const size_t count = fill_heap(heap, 500, ZONE_TAG_STATIC, blocks, COUNT_OF(blocks));
    assert_null(zone_alloc(heap, 3000, ZONE_TAG_STATIC, NULL));
    assert_error(heap, ZONE_FULL);
    assert_int_equal(zone_last_error(heap).size, 3000);

    for (size_t i = 0; i < count; i += 2) {
        zone_free(heap, blocks[i]);
    }
    assert_null(zone_alloc(heap, 3000, ZONE_TAG_STATIC, NULL));
    assert_error(heap, ZONE_FRAGMENTED);
    const zone_stats stats = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_true(stats.free_bytes > 3000 && stats.largest_possible < 3000);
}

TEST(sizes_that_wrap_are_refused_with_the_heap_untouched)
{
    static const size_t tops[] = {SIZE_MAX, SIZE_MAX / 2 + 150, UINT32_MAX, (size_t)INT32_MAX + 150,
                                  SIZE_MAX > UINT32_MAX ? (size_t)UINT32_MAX + 300 : SIZE_MAX};
    void *lump = NULL;
    zone_heap *heap = fixture_heap(2, 8192);
    void *block = zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL);
    assert_non_null(zone_alloc(heap, 100, ZONE_TAG_CACHE, &lump));
    const zone_stats before = zone_get_stats(heap, ZONE_ALL_POOLS);
    for (size_t i = 0; i < COUNT_OF(tops) * 300; i++) {
        const size_t size = tops[i / 300] - i % 300;
        assert_null(zone_alloc(heap, size, ZONE_TAG_STATIC, NULL));
        assert_error(heap, ZONE_TOO_LARGE);
        assert_null(zone_alloc_aligned(heap, 256, size, ZONE_TAG_LEVEL, NULL));
        assert_error(heap, ZONE_TOO_LARGE);
        assert_null(zone_realloc(heap, block, size));
        assert_error(heap, ZONE_TOO_LARGE);
    }
    const zone_stats after = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_memory_equal(&before, &after, sizeof before);
    assert_sound(heap);
}

TEST(a_freed_level_block_is_not_reused_at_once)
{
    void *monsters[20];
    zone_heap *heap = fixture_heap(2, 32768);
    fill_heap(heap, 156, ZONE_TAG_LEVEL, monsters, COUNT_OF(monsters));
    const uintptr_t corpse = (uintptr_t)monsters[7];
    zone_free(heap, monsters[7]);
    for (int i = 0; i < 20; i++) {
        const uintptr_t spawned = (uintptr_t)zone_alloc(heap, 156, ZONE_TAG_LEVEL, NULL);
        assert_true(spawned >= corpse + 156 || spawned + 156 <= corpse);
    }
}

TEST(free_tags_is_safe_when_owners_lie_inside_one_another)
{
    enum { BLOCKS = 24, BLOCK_BYTES = 8 * sizeof(void *) };
    for (uint32_t seed = 1; seed <= 50; seed++) {
        uint32_t random = seed;
        void **blocks[BLOCKS];
        zone_heap *heap = fixture_heap(2, 4096);
        const zone_stats empty = zone_get_stats(heap, ZONE_ALL_POOLS);
        for (size_t i = 0; i < BLOCKS; i++) {
            const int tag = 1 + (int)(next_random(&random) % 6);
            blocks[i] = zone_alloc(heap, BLOCK_BYTES, tag, NULL);
        }
        /* Owners fall before and after their blocks, on every word where a free block might keep
         * its links. */
        for (size_t i = 0; i < BLOCKS; i++) {
            void **owner = &blocks[(i + seed) % BLOCKS][next_random(&random) % 8];
            assert_int_equal(zone_change_owner(heap, blocks[i], owner), ZONE_OK);
        }
        zone_free_tags(heap, 1, 6);
        assert_int_equal(fixture.errors, 0);
        assert_sound(heap);
        assert_non_null(zone_alloc(heap, empty.largest_free, ZONE_TAG_STATIC, NULL));
    }
}

TEST(blocks_have_the_alignment_of_the_abi)
{
    struct widest {
        char first;
        union {
            uint64_t integer;
            double real;
            void *pointer;
        } second;
    };
    assert_true(ZONE_ALIGNMENT >= 8 && ZONE_ALIGNMENT >= offsetof(struct widest, second));
    void *owners[40];
    fixture_reset();
    fixture_add_pool(8191, 3);
    zone_heap *heap = fixture_start();
    for (size_t size = 0; size < COUNT_OF(owners); size++) {
        const int tag = 1 + (int)(size % 8);
        void *block = zone_alloc(heap, size, tag, tag % 3 ? &owners[size] : NULL);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % ZONE_ALIGNMENT, 0);
    }
}

TEST(a_driver_gets_dma_memory_however_full_the_heap)
{
    fixture_reset();
    zone_pool_config *internal = fixture_add_pool(16384, 0);
    internal->caps = ZONE_CAP_DMA;
    internal->reserve = 4200;
    fixture_add_pool(16384, 0);
    zone_heap *heap = fixture_start();
    while (zone_alloc(heap, 200, ZONE_TAG_STATIC, NULL)) {
    }

    zone_request buffer = {.size = 4096,
                           .tag = ZONE_TAG_STATIC,
                           .caps = ZONE_CAP_DMA,
                           .placement = ZONE_PLACE_REQUIRE};
    assert_int_equal(pool_of(zone_alloc_request(heap, &buffer), 4096), 0);
}

TEST(a_dma_buffer_never_spills_into_other_memory)
{
    fixture_reset();
    fixture_add_pool(8192, 0)->caps = ZONE_CAP_DMA;
    fixture_add_pool(65536, 0);
    zone_heap *heap = fixture_start();
    const zone_request buffer = {.size = 4096, .tag = ZONE_TAG_LEVEL, .caps = ZONE_CAP_DMA};
    assert_int_equal(pool_of(zone_alloc_request(heap, &buffer), 4096), 0);
    assert_null(zone_alloc_request(heap, &buffer));
    assert_error(heap, ZONE_FULL);
}

TEST(bookkeeping_is_small)
{
    /* The limits are for 32 bits, where a word has 4 bytes. */
    const size_t word = sizeof(void *);
    assert_true(zone_get_stats(fixture_heap(2, 131072), ZONE_ALL_POOLS).control_bytes <=
                256 * word);
    zone_heap *heap = fixture_heap(8, 32768);
    assert_true(zone_get_stats(heap, ZONE_ALL_POOLS).control_bytes <= 128 * word * 8);
#if !defined(ZONE_DEBUG) && !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
    assert_non_null(zone_alloc(heap, 64, ZONE_TAG_STATIC, NULL));
    assert_true(zone_get_stats(heap, ZONE_ALL_POOLS).pinned_bytes <= 64 + 2 * word);
#endif
}

TEST(the_largest_free_block_can_be_allocated)
{
    for (size_t size = 3000; size < 70000; size += size / 7) {
        void *lump = NULL;
        zone_heap *heap = fixture_heap(1, size);
        assert_non_null(zone_alloc(heap, 100, ZONE_TAG_CACHE, &lump));
        assert_non_null(zone_alloc(heap, zone_get_stats(heap, 0).largest_free, 1, NULL));
        assert_non_null(lump);

        const size_t possible = zone_get_stats(heap, 0).largest_possible;
        assert_true(possible >= 100);
        assert_null(zone_alloc(heap, possible + 1, ZONE_TAG_STATIC, NULL));
        assert_non_null(zone_alloc(heap, possible, ZONE_TAG_STATIC, NULL));
        assert_sound(heap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_covers_every_pool),
        cmocka_unit_test(a_failed_cache_allocation_returns_null_and_reports),
        cmocka_unit_test(a_failure_tells_full_from_fragmented),
        cmocka_unit_test(sizes_that_wrap_are_refused_with_the_heap_untouched),
        cmocka_unit_test(a_freed_level_block_is_not_reused_at_once),
        cmocka_unit_test(free_tags_is_safe_when_owners_lie_inside_one_another),
        cmocka_unit_test(blocks_have_the_alignment_of_the_abi),
        cmocka_unit_test(a_driver_gets_dma_memory_however_full_the_heap),
        cmocka_unit_test(a_dma_buffer_never_spills_into_other_memory),
        cmocka_unit_test(bookkeeping_is_small),
        cmocka_unit_test(the_largest_free_block_can_be_allocated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
