/* Where a resized block finds room, and what it keeps of its request. */
#include "fixture.h"

enum { KEPT_BYTES = 10000 };

static void *filled(zone_heap *heap, const zone_request *request)
{
    void *block = zone_alloc_request(heap, request);
    assert_non_null(block);
    write_pattern(block, request->size < KEPT_BYTES ? request->size : KEPT_BYTES, 5);
    return block;
}

static void *grown(zone_heap *heap, void *block, size_t old_size, size_t size)
{
    block = zone_realloc(heap, block, size);
    assert_non_null(block);
    assert_pattern(block, old_size < KEPT_BYTES ? old_size : KEPT_BYTES, 5);
    assert_true(info_of(heap, block).size >= size);
    assert_sound(heap);
    return block;
}

/* Pins a block after the last one in a pool, so that it cannot simply grow. */
static void hem_in(zone_heap *heap, size_t pool)
{
    const zone_request request = {
        .size = 100, .tag = ZONE_TAG_STATIC, .placement = ZONE_PLACE_REQUIRE, .pool = pool};
    assert_non_null(zone_alloc_request(heap, &request));
}

TEST(a_block_grows_over_cache)
{
    void *lump = NULL;
    zone_heap *heap = fixture_heap(1, 65536);
    void *block = filled(heap, &(zone_request){.size = 36000, .tag = ZONE_TAG_STATIC});
    look_up(heap, &lump, 26000, 1);
    grown(heap, block, 36000, 44000);
    assert_null(lump);
}

TEST(a_block_grows_into_the_hole_below_it)
{
    zone_heap *heap = fixture_heap(1, 65536);
    void *below = zone_alloc(heap, 20000, ZONE_TAG_STATIC, NULL);
    void *block = filled(heap, &(zone_request){.size = 30000, .tag = ZONE_TAG_STATIC});
    zone_free(heap, below);
    grown(heap, block, 30000, 48000);
}

TEST(a_block_grows_over_cache_on_both_sides_up_to_the_whole_pool)
{
    static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE};
    for (size_t i = 0; i < COUNT_OF(tags) * 5; i++) {
        void *lumps[5];
        zone_heap *heap = fixture_heap(1, 32768);
        const size_t whole = zone_get_stats(heap, 0).largest_free;
        assert_int_equal(fill_heap(heap, 5000, ZONE_TAG_CACHE, lumps, 5), 5);
        void **owner = &lumps[i % 5];
        assert_int_equal(zone_change_tag(heap, *owner, tags[i / 5]), ZONE_OK);
        write_pattern(*owner, 5000, 5);

        assert_null(zone_realloc(heap, *owner, whole + 1));
        assert_int_equal(fixture.purges, 0);
        void *block = grown(heap, *owner, 5000, whole);
        assert_ptr_equal(*owner, block);
        assert_int_equal(info_of(heap, block).tag, tags[i / 5]);
        assert_int_equal(fixture.purges, 4);
    }
}

TEST(a_block_grows_into_the_hole_below_it_rather_than_purge)
{
    void *lumps[8];
    zone_heap *heap = fixture_heap(1, 65536);
    void *below = zone_alloc(heap, 10000, ZONE_TAG_STATIC, NULL);
    void *block = filled(heap, &(zone_request){.size = 20000, .tag = ZONE_TAG_STATIC});
    fill_heap(heap, 8000, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps));
    zone_free(heap, below);
    grown(heap, block, 20000, 28000);
    assert_int_equal(fixture.purges, 0);
}

TEST(a_block_grows_over_a_freed_level_block_in_a_full_heap)
{
    zone_heap *heap = fixture_heap(1, 8192);
    void *block = filled(heap, &(zone_request){.size = 1000, .tag = ZONE_TAG_LEVEL});
    void *corpse = zone_alloc(heap, 300, ZONE_TAG_LEVEL, NULL);
    occupy_pool(heap, 0);
    zone_free(heap, corpse);
    grown(heap, block, 1000, 1250);
}

TEST(cache_grows_into_a_reserve_rather_than_fail)
{
    void *lump = NULL;
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 6000;
    zone_heap *heap = fixture_start();
    look_up(heap, &lump, 8000, 5);
    grown(heap, lump, 8000, 13000);
    assert_int_equal(zone_change_tag(heap, lump, ZONE_TAG_STATIC), ZONE_FULL);
}

TEST(a_resized_block_keeps_to_the_pool_that_it_preferred)
{
    const zone_request request = {
        .size = 100, .tag = ZONE_TAG_STATIC, .placement = ZONE_PLACE_PREFER, .pool = 1};
    fixture_reset();
    fixture_add_pool(32768, 0);
    fixture_add_pool(16384, 0);
    zone_heap *heap = fixture_start();
    void *block = filled(heap, &request);
    for (size_t size = 500; size <= 4000; size *= 2) {
        hem_in(heap, 1);
        block = grown(heap, block, 100, size);
        assert_int_equal(pool_of(block, size), 1);
    }
    /* It is still only a preference. */
    assert_int_equal(pool_of(grown(heap, block, 100, 20000), 20000), 0);
}

TEST(a_resized_block_keeps_its_alignment)
{
    for (size_t skew = 0; skew < 64; skew += 8) {
        fixture_reset();
        fixture_add_pool(32768, skew);
        zone_heap *heap = fixture_start();
        void *below = zone_alloc(heap, 1000, ZONE_TAG_STATIC, NULL);
        void *block =
            filled(heap, &(zone_request){.size = 100, .tag = ZONE_TAG_STATIC, .alignment = 64});
        hem_in(heap, 0);
        zone_free(heap, below);
        for (size_t size = 500; size <= 8000; size *= 2) {
            block = grown(heap, block, 100, size);
            assert_int_equal((uintptr_t)block % 64, 0);
            hem_in(heap, 0);
        }
    }
}

TEST(a_resized_block_goes_to_another_pool_with_its_capabilities)
{
    fixture_reset();
    fixture_add_pool(8192, 0)->caps = ZONE_CAP_DMA;
    fixture_add_pool(65536, 0);
    fixture_add_pool(32768, 0)->caps = ZONE_CAP_DMA;
    zone_heap *heap = fixture_start();
    void *block =
        filled(heap, &(zone_request){.size = 1000, .tag = ZONE_TAG_STATIC, .caps = ZONE_CAP_DMA});
    assert_int_equal(pool_of(block, 1000), 0);
    block = grown(heap, block, 1000, 20000);
    assert_int_equal(pool_of(block, 20000), 2);
    assert_null(zone_realloc(heap, block, 40000));
    assert_error(heap, ZONE_TOO_LARGE);
}

TEST(a_demand_outlasts_changes_of_owner_tag_and_size)
{
    static const size_t sizes[] = {0, 3000, 40, 9000, 1, 5000};
    const zone_request request = {.size = 20,
                                  .tag = ZONE_TAG_STATIC,
                                  .alignment = 256,
                                  .placement = ZONE_PLACE_REQUIRE,
                                  .pool = 1};
    void *owner = NULL;
    zone_heap *heap = fixture_heap(2, 32768);
    void *block = filled(heap, &request);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        hem_in(heap, 1);
        assert_int_equal(zone_change_owner(heap, block, i % 3 ? &owner : NULL), ZONE_OK);
        assert_int_equal(zone_change_tag(heap, block, 1 + (int)i), ZONE_OK);
        block = grown(heap, block, 0, sizes[i]);
        write_pattern(block, info_of(heap, block).size, 5);
        assert_int_equal((uintptr_t)block % 256, 0);
        assert_int_equal(pool_of(block, sizes[i]), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_grows_over_cache),
        cmocka_unit_test(a_block_grows_into_the_hole_below_it),
        cmocka_unit_test(a_block_grows_over_cache_on_both_sides_up_to_the_whole_pool),
        cmocka_unit_test(a_block_grows_into_the_hole_below_it_rather_than_purge),
        cmocka_unit_test(a_block_grows_over_a_freed_level_block_in_a_full_heap),
        cmocka_unit_test(cache_grows_into_a_reserve_rather_than_fail),
        cmocka_unit_test(a_resized_block_keeps_to_the_pool_that_it_preferred),
        cmocka_unit_test(a_resized_block_keeps_its_alignment),
        cmocka_unit_test(a_resized_block_goes_to_another_pool_with_its_capabilities),
        cmocka_unit_test(a_demand_outlasts_changes_of_owner_tag_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
