/* zone_init() on pools of every shape. */
#include "fixture.h"

TEST(a_new_heap_is_empty_and_has_no_error)
{
    zone_heap *heap = fixture_heap(2, 8192);
    const zone_stats stats = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_int_equal(stats.size, 16384);
    assert_int_equal(stats.free_bytes + stats.control_bytes, 16384);
    assert_int_equal(stats.pinned_blocks + stats.cached_blocks, 0);
    assert_int_equal(stats.largest_free, stats.largest_possible);
    assert_int_equal(zone_last_error(heap).status, ZONE_OK);
    (void)pool_of(heap, 1);
    assert_sound(heap);
}

TEST(pools_may_have_any_alignment_and_size)
{
    for (size_t skew = 0; skew < 17; skew++) {
        fixture_reset();
        fixture_add_pool(4001 + 3 * skew, skew);
        fixture_add_pool(3000 - skew, 33 - skew);
        zone_heap *heap = fixture_start();
        for (size_t pool = 0; pool < 2; pool++) {
            const size_t size = zone_get_stats(heap, ZONE_ALL_POOLS).largest_possible;
            void *block = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
            assert_non_null(block);
            assert_int_equal((uintptr_t)block % ZONE_ALIGNMENT, 0);
            write_pattern(block, size, 1);
        }
        assert_sound(heap);
    }
}

TEST(a_pool_of_any_small_size_is_used_or_left_alone)
{
    for (size_t size = 0; size < 3000; size += size < 100 ? 1 : 37) {
        for (size_t small = 0; small < 2; small++) {
            fixture_reset();
            fixture_add_pool(small == 0 ? size : 4096, size % 16);
            fixture_add_pool(small == 1 ? size : 4096, size % 16);
            zone_heap *heap = fixture_start();
            assert_true(fill_heap(heap, 200, ZONE_TAG_STATIC, NULL, SIZE_MAX) >= 4);
            const zone_stats stats = zone_get_stats(heap, small);
            assert_true(stats.size == size || (stats.size == 0 && stats.pinned_blocks == 0));
            assert_sound(heap);
        }
    }
}

TEST(no_room_for_the_records_gives_no_heap)
{
    fixture_reset();
    assert_null(zone_init(&fixture.config));
    fixture_add_pool(16, 1);
    fixture_add_pool(0, 0);
    assert_null(zone_init(&fixture.config));
    fixture_add_pool(8192, 0)->base = NULL;
    assert_null(zone_init(&fixture.config));
    fixture.config.pools = NULL;
    assert_null(zone_init(&fixture.config));
    assert_null(zone_init(NULL));
}

TEST(overlapping_pools_give_no_heap)
{
    /* The second pool's start and size, beside a first of 4096 bytes at 4096. */
    static const size_t cases[][3] = {
        {4096, 4096, true}, {8191, 4096, true}, {1, 4096, true},     {5000, 1000, true},
        {0, 12288, true},   {0, 4096, false},   {8192, 4096, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_reset();
        unsigned char *memory = fixture_add_pool(16384, 0)->base;
        fixture.pools[0] = (zone_pool_config){.base = memory + 4096, .size = 4096};
        fixture.pools[1] = (zone_pool_config){.base = memory + cases[i][0], .size = cases[i][1]};
        fixture.config.pool_count = 2;
        assert_int_equal(zone_init(&fixture.config) == NULL, cases[i][2]);
    }
}

TEST(pools_may_touch_and_come_in_any_address_order)
{
    void *blocks[64];
    fixture_reset();
    unsigned char *memory = fixture_add_pool(12288, 0)->base;
    const zone_pool_config pools[] = {{.base = memory + 4096, .size = 4096},
                                      {.base = memory + 8192, .size = 4096},
                                      {.base = memory, .size = 4096}};
    const zone_config config = {.pools = pools, .pool_count = COUNT_OF(pools)};
    zone_heap *heap = zone_init(&config);
    assert_non_null(heap);
    const zone_stats empty = zone_get_stats(heap, ZONE_ALL_POOLS);

    const size_t count = fill_heap(heap, 200, ZONE_TAG_STATIC, blocks, COUNT_OF(blocks));
    for (size_t pool = 0; pool < COUNT_OF(pools); pool++) {
        assert_true(zone_get_stats(heap, pool).pinned_blocks > 0);
    }
    for (size_t i = 0; i < count; i++) {
        zone_free(heap, blocks[i]);
    }
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).largest_free, empty.largest_free);
    assert_sound(heap);
}

TEST(the_pool_list_is_read_only_once)
{
    zone_heap *heap = fixture_heap(2, 8192);
    fixture.pools[0] = fixture.pools[1] = (zone_pool_config){0};
    assert_true(fill_heap(heap, 1000, ZONE_TAG_STATIC, NULL, SIZE_MAX) >= 12);
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).size, 16384);
    assert_int_equal(zone_check(heap), ZONE_OK);
}

TEST(sixteen_pools_all_serve)
{
    zone_heap *heap = fixture_heap(16, 16000);
    fill_heap(heap, 1000, ZONE_TAG_LEVEL, NULL, SIZE_MAX);
    for (size_t pool = 0; pool < 16; pool++) {
        assert_true(zone_get_stats(heap, pool).free_bytes < 1100);
    }
    assert_sound(heap);
}

TEST(two_heaps_share_nothing)
{
    fixture_reset();
    const zone_config first = {.pools = fixture_add_pool(4096, 0), .pool_count = 1};
    const zone_config second = {.pools = fixture_add_pool(4096, 0), .pool_count = 1};
    zone_heap *one = zone_init(&first);
    zone_heap *other = zone_init(&second);
    assert_int_equal(pool_of(zone_alloc(one, 10, ZONE_TAG_STATIC, NULL), 10), 0);
    assert_int_equal(pool_of(zone_alloc(other, 10, ZONE_TAG_STATIC, NULL), 10), 1);
    assert_null(zone_alloc(one, 5000, ZONE_TAG_STATIC, NULL));
    zone_free_tags(one, 1, ZONE_TAG_MAX);
    assert_int_equal(zone_last_error(other).status, ZONE_OK);
    assert_int_equal(zone_get_stats(other, 0).pinned_blocks, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_heap_is_empty_and_has_no_error),
        cmocka_unit_test(pools_may_have_any_alignment_and_size),
        cmocka_unit_test(a_pool_of_any_small_size_is_used_or_left_alone),
        cmocka_unit_test(no_room_for_the_records_gives_no_heap),
        cmocka_unit_test(overlapping_pools_give_no_heap),
        cmocka_unit_test(pools_may_touch_and_come_in_any_address_order),
        cmocka_unit_test(the_pool_list_is_read_only_once),
        cmocka_unit_test(sixteen_pools_all_serve),
        cmocka_unit_test(two_heaps_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
