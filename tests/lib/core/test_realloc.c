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

/* Pins a block of each size in turn, which leaves them in that order. */
static void lay_out(zone_heap *heap, void **owners, const size_t *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        filled(heap, &(zone_request){.size = sizes[i], .tag = 1, .owner = &owners[i]});
    }
}

static void release_until_idle(zone_heap *heap, void *block)
{
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_CACHE), ZONE_OK);
    for (int frame = 0; frame < 9; frame++) {
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
}

TEST(a_block_grows_over_idle_cache_below_it_rather_than_purge_cache_in_use)
{
    enum { IDLE, GROWING, WALL, IN_USE, COUNT };
    static const size_t sizes[COUNT] = {10000, 10000, 16, 20000};
    void *blocks[COUNT];
    zone_heap *heap = fixture_heap(1, 49152);
    lay_out(heap, blocks, sizes, COUNT);
    occupy_pool(heap, 0);
    release_until_idle(heap, blocks[IDLE]);
    assert_int_equal(zone_change_tag(heap, blocks[IN_USE], ZONE_TAG_CACHE), ZONE_OK);
    /* Or it would be spared as the latest. */
    assert_int_equal(zone_change_tag(heap, blocks[WALL], ZONE_TAG_STATIC), ZONE_OK);
    grown(heap, blocks[GROWING], 10000, 18000);
    assert_null(blocks[IDLE]);
    assert_non_null(blocks[IN_USE]);
}

TEST(a_block_grows_over_idle_cache_rather_than_leave_the_pool_that_it_preferred)
{
    for (size_t idle = 0; idle < 2; idle++) {
        void *blocks[2];
        zone_heap *heap = fixture_heap(2, 65536);
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            filled(heap, &(zone_request){.size = 30000,
                                         .tag = ZONE_TAG_STATIC,
                                         .owner = &blocks[i],
                                         .placement = ZONE_PLACE_PREFER});
        }
        release_until_idle(heap, blocks[idle]);
        assert_int_equal(pool_of(grown(heap, blocks[1 - idle], 30000, 40000), 40000), 0);
    }
}

/* Byte for byte a large block is the cheapest to purge, so only being the latest saves it. */
TEST(a_resized_block_is_still_the_last_to_move_or_go)
{
    void *lumps[40];
    void *latest = NULL;
    void *newcomer = NULL;
    zone_heap *heap = fixture_heap(1, 32768);
    zone_upkeep(heap, 0);
    assert_int_equal(fill_heap(heap, 400, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps)), COUNT_OF(lumps));
    look_up(heap, &latest, 1000, 5);
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        assert_false(look_up(heap, &lumps[i], 400, 0));
    }
    assert_false(look_up(heap, &latest, 1000, 5));
    const void *const before = latest;
    void *const kept = grown(heap, latest, 1000, zone_get_stats(heap, 0).largest_free + 500);
    assert_ptr_not_equal(kept, before);
    assert_non_null(zone_alloc(heap, 8000, ZONE_TAG_CACHE, &newcomer));
    assert_ptr_equal(latest, kept);
}

TEST(cache_does_not_grow_into_a_reserve)
{
    void *lump = NULL;
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 6000;
    zone_heap *heap = fixture_start();
    look_up(heap, &lump, 8000, 5);
    assert_null(zone_realloc(heap, lump, 11000));
    assert_error(heap, ZONE_TOO_LARGE);
    assert_pattern(lump, 8000, 5);
    assert_int_equal(zone_change_tag(heap, lump, ZONE_TAG_STATIC), ZONE_OK);
}

TEST(a_resized_block_does_not_leave_an_exclusive_pool_that_it_preferred)
{
    const zone_request request = {
        .size = 9000, .tag = ZONE_TAG_STATIC, .placement = ZONE_PLACE_PREFER, .pool = 1};
    fixture_reset();
    fixture_add_pool(65536, 0);
    fixture_add_pool(16384, 0)->exclusive = true;
    zone_heap *heap = fixture_start();
    void *inside = filled(heap, &request);
    void *outside = filled(heap, &request);
    assert_int_equal(pool_of(outside, 9000), 0);

    assert_null(zone_realloc(heap, inside, 20000));
    assert_error(heap, ZONE_TOO_LARGE);
    assert_int_equal(pool_of(grown(heap, inside, 9000, 12000), 12000), 1);
    assert_int_equal(pool_of(grown(heap, outside, 9000, 20000), 20000), 0);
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
        cmocka_unit_test(a_block_grows_over_idle_cache_below_it_rather_than_purge_cache_in_use),
        cmocka_unit_test(
            a_block_grows_over_idle_cache_rather_than_leave_the_pool_that_it_preferred),
        cmocka_unit_test(a_resized_block_is_still_the_last_to_move_or_go),
        cmocka_unit_test(cache_does_not_grow_into_a_reserve),
        cmocka_unit_test(a_resized_block_does_not_leave_an_exclusive_pool_that_it_preferred),
        cmocka_unit_test(a_resized_block_keeps_to_the_pool_that_it_preferred),
        cmocka_unit_test(a_resized_block_keeps_its_alignment),
        cmocka_unit_test(a_resized_block_goes_to_another_pool_with_its_capabilities),
        cmocka_unit_test(a_demand_outlasts_changes_of_owner_tag_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
