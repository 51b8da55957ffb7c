/* Choosing a pool: order, placement, capabilities, reserves and hints. */
#include "fixture.h"

static void *place(zone_heap *heap, size_t size, zone_placement placement, size_t pool)
{
    const zone_request request = {
        .size = size, .tag = ZONE_TAG_STATIC, .placement = placement, .pool = pool};
    return zone_alloc_request(heap, &request);
}

TEST(static_blocks_start_in_the_fastest_pool_and_spill_over)
{
    zone_heap *heap = fixture_heap(3, 8192);
    assert_int_equal(pool_of(zone_alloc(heap, 4500, ZONE_TAG_STATIC, NULL), 4500), 0);
    assert_int_equal(pool_of(zone_alloc(heap, 4500, ZONE_TAG_STATIC, NULL), 4500), 1);
    assert_int_equal(pool_of(zone_alloc(heap, 4500, ZONE_TAG_STATIC, NULL), 4500), 2);
}

TEST(a_preferred_pool_is_used_until_it_is_full)
{
    for (size_t pool = 0; pool < 3; pool++) {
        zone_heap *heap = fixture_heap(3, 8192);
        assert_int_equal(pool_of(place(heap, 4500, ZONE_PLACE_PREFER, pool), 4500), pool);
        assert_int_not_equal(pool_of(place(heap, 4500, ZONE_PLACE_PREFER, pool), 4500), pool);
        assert_int_equal(fixture.errors, 0);
    }
}

TEST(a_preferred_pool_gives_up_cache)
{
    void *lumps[16];
    zone_heap *heap = fixture_heap(2, 16384);
    for (size_t i = 0; i < 12; i++) {
        const zone_request request = {.size = 1000,
                                      .tag = ZONE_TAG_CACHE,
                                      .owner = &lumps[i],
                                      .placement = ZONE_PLACE_REQUIRE,
                                      .pool = 1};
        assert_non_null(zone_alloc_request(heap, &request));
    }
    assert_int_equal(pool_of(place(heap, 9000, ZONE_PLACE_PREFER, 1), 9000), 1);
    assert_sound(heap);
}

TEST(a_request_goes_to_its_preferred_pool_whenever_it_can_be_made_to_fit)
{
    static void *blocks[120];
    for (uint32_t trial = 0; trial < 60; trial++) {
        uint32_t random = 1 + trial * 2654435761U;
        zone_heap *heap = fixture_heap(3, 16384);
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            const size_t size = next_random(&random) % 500;
            assert_non_null(zone_alloc(heap, size, ZONE_TAG_CACHE, &blocks[i]));
        }
        for (size_t i = 0; i < COUNT_OF(blocks); i += 1 + next_random(&random) % 20) {
            assert_true(!blocks[i] || zone_change_tag(heap, blocks[i], 1) == ZONE_OK);
        }
        void *owner = NULL;
        const zone_request request = {.size = zone_get_stats(heap, trial % 2).largest_possible -
                                              MAX_OVERHEAD,
                                      .tag = trial % 3 ? ZONE_TAG_STATIC : ZONE_TAG_CACHE,
                                      .owner = &owner,
                                      .placement = ZONE_PLACE_PREFER,
                                      .pool = trial % 2};
        assert_int_equal(pool_of(zone_alloc_request(heap, &request), request.size), request.pool);
        assert_sound(heap);
    }
}

TEST(a_preferred_pool_is_searched_to_its_end)
{
    enum { GAP_BLOCKS = 40 };
    static void *blocks[1800];
    for (size_t gap = 0; gap + GAP_BLOCKS <= COUNT_OF(blocks); gap += 440) {
        fixture_reset();
        fixture_add_pool(8192, 0);
        fixture_add_pool(196608, 0);
        zone_heap *heap = fixture_start();
        void *filler = occupy_pool(heap, 0);
        assert_non_null(zone_alloc(heap, 1, ZONE_TAG_STATIC, NULL));
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            assert_non_null(zone_alloc(heap, 24, ZONE_TAG_STATIC, &blocks[i]));
        }
        occupy_pool(heap, 1);
        zone_free(heap, filler);
        /* Cache lies between pinned blocks all through the pool, but only one run is long. */
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            if (i % 2 || i - gap < GAP_BLOCKS) {
                assert_int_equal(zone_change_tag(heap, blocks[i], ZONE_TAG_CACHE), ZONE_OK);
            }
        }
        assert_int_equal(pool_of(place(heap, 1000, ZONE_PLACE_PREFER, 1), 1000), 1);
    }
}

TEST(a_preferred_pool_gives_up_freed_level_blocks)
{
    void *blocks[8];
    zone_heap *heap = fixture_heap(2, 16384);
    assert_int_equal(fill_heap(heap, 200, ZONE_TAG_LEVEL, blocks, 8), 8);
    occupy_pool(heap, 0);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        zone_free(heap, blocks[i]);
    }
    assert_int_equal(pool_of(place(heap, 1000, ZONE_PLACE_PREFER, 0), 1000), 0);
}

TEST(a_required_pool_is_the_only_choice)
{
    for (size_t pool = 0; pool < 3; pool++) {
        zone_heap *heap = fixture_heap(3, 8192);
        assert_int_equal(pool_of(place(heap, 4500, ZONE_PLACE_REQUIRE, pool), 4500), pool);
        assert_null(place(heap, 4500, ZONE_PLACE_REQUIRE, pool));
        assert_error(heap, ZONE_FULL);
    }
}

TEST(too_large_is_judged_by_the_pools_allowed)
{
    fixture_reset();
    fixture_add_pool(32768, 0);
    fixture_add_pool(4096, 0);
    zone_heap *heap = fixture_start();
    assert_null(place(heap, 5000, ZONE_PLACE_REQUIRE, 1));
    assert_error(heap, ZONE_TOO_LARGE);
}

TEST(a_pool_must_have_every_capability_asked_for)
{
    enum { OWN_CAP = 1 << 20 };
    fixture_reset();
    fixture_add_pool(8192, 0)->caps = ZONE_CAP_DMA;
    fixture_add_pool(8192, 0)->caps = OWN_CAP;
    fixture_add_pool(8192, 0)->caps = ZONE_CAP_DMA | OWN_CAP;
    zone_heap *heap = fixture_start();
    zone_request request = {.size = 100, .tag = ZONE_TAG_STATIC, .caps = ZONE_CAP_DMA | OWN_CAP};
    assert_int_equal(pool_of(zone_alloc_request(heap, &request), 100), 2);
    request.placement = ZONE_PLACE_PREFER;
    assert_int_equal(pool_of(zone_alloc_request(heap, &request), 100), 2);
    request.placement = ZONE_PLACE_REQUIRE;
    assert_null(zone_alloc_request(heap, &request));
    assert_error(heap, ZONE_NO_POOL);
}

TEST(an_exclusive_pool_serves_only_those_who_ask)
{
    void *lumps[40];
    fixture_reset();
    zone_pool_config *video = fixture_add_pool(16384, 0);
    video->exclusive = true;
    video->caps = ZONE_CAP_DMA;
    fixture_add_pool(8192, 0);
    zone_heap *heap = fixture_start();
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        assert_non_null(zone_alloc(heap, 500, ZONE_TAG_CACHE, &lumps[i]));
        assert_int_equal(zone_change_tag(heap, lumps[i], ZONE_TAG_CACHE), ZONE_OK);
        zone_upkeep(heap, SIZE_MAX);
    }
    while (zone_alloc(heap, 500, ZONE_TAG_STATIC, NULL)) {
        assert_int_equal(zone_get_stats(heap, 0).cached_blocks, 0);
    }
    assert_int_equal(zone_get_stats(heap, 0).pinned_blocks, 0);
    assert_true(zone_get_stats(heap, ZONE_ALL_POOLS).largest_possible < 500);

    const zone_request dma = {.size = 1000, .tag = ZONE_TAG_STATIC, .caps = ZONE_CAP_DMA};
    assert_int_equal(pool_of(zone_alloc_request(heap, &dma), 1000), 0);
    assert_int_equal(pool_of(place(heap, 1000, ZONE_PLACE_PREFER, 0), 1000), 0);
    assert_int_equal(pool_of(place(heap, 1000, ZONE_PLACE_REQUIRE, 0), 1000), 0);
}

TEST(cache_stays_out_of_a_reserve)
{
    void *lump = NULL;
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 6000;
    zone_heap *heap = fixture_start();
    while (zone_alloc(heap, 0, ZONE_TAG_STATIC, NULL)) {
    }
    assert_in_range(zone_get_stats(heap, 0).free_bytes, 6000,
                    6000 + MAX_RESERVE_SLACK + MAX_OVERHEAD);
    assert_null(zone_alloc(heap, 100, ZONE_TAG_CACHE, &lump));
    assert_error(heap, ZONE_FULL);
    assert_null(zone_alloc_aligned(heap, 64, 100, ZONE_TAG_CACHE, &lump));
    assert_error(heap, ZONE_FULL);
    assert_non_null(place(heap, 6000, ZONE_PLACE_REQUIRE, 0));
    assert_sound(heap);
}

TEST(preferring_a_pool_does_not_open_its_reserve)
{
    void *lump = NULL;
    const zone_request request = {
        .size = 6000, .tag = ZONE_TAG_CACHE, .owner = &lump, .placement = ZONE_PLACE_PREFER};
    fixture_reset();
    zone_pool_config *pool = fixture_add_pool(8192, 0);
    pool->exclusive = true;
    pool->reserve = 4000;
    fixture_add_pool(16384, 0);
    assert_int_equal(pool_of(zone_alloc_request(fixture_start(), &request), 6000), 1);
}

TEST(all_cache_can_be_pinned_beside_a_reserve)
{
    void *lumps[40] = {NULL};
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 6000;
    zone_heap *heap = fixture_start();
    for (uint32_t i = 0; i < COUNT_OF(lumps); i++) {
        look_up(heap, &lumps[i], 100 + 20 * i, i);
    }
    assert_true(fixture.purges > 0);
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        assert_true(!lumps[i] || zone_change_tag(heap, lumps[i], 1 + (int)i % 6) == ZONE_OK);
    }
    assert_non_null(place(heap, 6000, ZONE_PLACE_REQUIRE, 0));
}

TEST(a_reserve_holds_a_block_of_its_size_at_any_alignment_up_to_64)
{
    for (size_t alignment = 1; alignment <= RESERVE_ALIGNMENT; alignment *= 2) {
        for (size_t skew = 0; skew < 64; skew += 7) {
            void *owner = NULL;
            const zone_request buffer = {.size = 4096 + skew % 5,
                                         .tag = ZONE_TAG_STATIC,
                                         .owner = &owner,
                                         .alignment = alignment,
                                         .caps = ZONE_CAP_DMA};
            fixture_reset();
            zone_pool_config *pool = fixture_add_pool(8192, skew);
            pool->caps = ZONE_CAP_DMA;
            pool->reserve = buffer.size;
            zone_heap *heap = fixture_start();
            while (zone_alloc(heap, 8, ZONE_TAG_STATIC, NULL)) {
            }
            assert_non_null(zone_alloc_request(heap, &buffer));
            assert_int_equal((uintptr_t)owner % alignment, 0);
            assert_sound(heap);
        }
    }
}

TEST(cache_that_requires_the_pool_may_be_pinned_in_its_reserve)
{
    void *lump = NULL;
    const zone_request request = {
        .size = 3000, .tag = ZONE_TAG_CACHE, .owner = &lump, .placement = ZONE_PLACE_REQUIRE};
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 6000;
    zone_heap *heap = fixture_start();
    fill_heap(heap, 100, ZONE_TAG_STATIC, NULL, SIZE_MAX);
    assert_int_equal(zone_change_tag(heap, zone_alloc_request(heap, &request), 1), ZONE_OK);
}

TEST(cache_that_is_pinned_again_leaves_the_reserve_whole)
{
    void *lump = NULL;
    fixture_reset();
    zone_pool_config *pool = fixture_add_pool(262144, 0);
    pool->caps = ZONE_CAP_DMA;
    pool->reserve = 65536;
    zone_heap *heap = fixture_start();
    look_up(heap, &lump, 8192, 1);
    assert_int_equal(zone_change_tag(heap, lump, ZONE_TAG_STATIC), ZONE_OK);
    while (zone_alloc(heap, 1000, ZONE_TAG_STATIC, NULL)) {
    }
    const zone_request buffer = {.size = 61440, .tag = ZONE_TAG_STATIC, .caps = ZONE_CAP_DMA};
    assert_non_null(zone_alloc_request(heap, &buffer));
    assert_pattern(lump, 8192, 1);
}

TEST(a_reserve_may_be_larger_than_its_pool)
{
    const size_t whole = zone_get_stats(fixture_heap(1, 8192), 0).free_bytes;
    const size_t reserves[] = {SIZE_MAX, whole, whole - 1};
    for (size_t i = 0; i < COUNT_OF(reserves); i++) {
        fixture_reset();
        fixture_add_pool(8192, 0)->reserve = reserves[i];
        zone_heap *heap = fixture_start();
        assert_null(zone_alloc(heap, 1, ZONE_TAG_STATIC, NULL));
        assert_non_null(place(heap, 4000, ZONE_PLACE_REQUIRE, 0));
    }
}

TEST(growing_a_block_does_not_take_the_reserve)
{
    fixture_reset();
    fixture_add_pool(16384, 0)->reserve = 8000;
    zone_heap *heap = fixture_start();
    void *block = zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL);
    assert_null(zone_realloc(heap, block, 12000));
    zone_free(heap, block);
    block = zone_alloc_aligned(heap, 64, 100, ZONE_TAG_STATIC, NULL);
    assert_null(zone_realloc(heap, block, 12000));
    assert_true(zone_get_stats(heap, 0).free_bytes >= 8000);
}

TEST(a_resized_block_with_a_demand_stays_in_its_pool)
{
    zone_heap *heap = fixture_heap(2, 16384);
    void *block = place(heap, 100, ZONE_PLACE_REQUIRE, 1);
    assert_non_null(place(heap, 8000, ZONE_PLACE_REQUIRE, 1));
    block = zone_realloc(heap, block, 3000);
    assert_int_equal(pool_of(block, 3000), 1);
    assert_null(zone_realloc(heap, block, 10000));
    assert_sound(heap);
}

/* Of twenty like blocks, which the fast pool could hold, how many go there. */
static size_t blocks_in_fast_pool(size_t size, int tag, bool owned)
{
    static const zone_hint hints[] = {
        {.size = 0, .tag = ZONE_TAG_STATIC, .heat = ZONE_HEAT_COLD},
        {.size = 1000, .tag = ZONE_TAG_STATIC, .heat = ZONE_HEAT_HOT},
        {.size = 1000, .tag = ZONE_TAG_LEVEL, .heat = ZONE_HEAT_COLD},
        {.size = 1000, .tag = ZONE_TAG_LEVEL, .owned = 1, .heat = ZONE_HEAT_HOT},
        {.size = 1100, .tag = ZONE_TAG_LEVEL, .heat = ZONE_HEAT_HOT},
    };
    void *owners[20];
    fixture_reset();
    fixture_add_pool(32768, 0);
    fixture_add_pool(32768, 0);
    fixture.config.hints = hints;
    fixture.config.hint_count = COUNT_OF(hints);
    zone_heap *heap = fixture_start();
    assert_int_equal(fill_heap(heap, size, tag, owned ? owners : NULL, 20), 20);
    return zone_get_stats(heap, 0).pinned_blocks;
}

TEST(hints_steer_placement)
{
    assert_int_equal(blocks_in_fast_pool(1000, ZONE_TAG_STATIC, false), 20);
    assert_true(blocks_in_fast_pool(1001, ZONE_TAG_STATIC, false) < 10);
    assert_true(blocks_in_fast_pool(1000, ZONE_TAG_LEVEL, false) < 10);
    assert_int_equal(blocks_in_fast_pool(1000, ZONE_TAG_LEVEL, true), 20);
    assert_int_equal(blocks_in_fast_pool(1100, ZONE_TAG_LEVEL, false), 20);
}

TEST(nonsense_hints_cost_no_memory)
{
    static const zone_hint hints[] = {
        {.size = 900, .tag = 200, .owned = 7, .heat = 99, .brief = 3},
        {.size = 500, .tag = ZONE_TAG_STATIC, .heat = 255, .brief = 1},
        {.size = 0, .tag = ZONE_TAG_STATIC, .heat = ZONE_HEAT_COLD, .brief = 255},
    };
    const size_t unhinted = fill_heap(fixture_heap(2, 8192), 500, ZONE_TAG_STATIC, NULL, SIZE_MAX);
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture_add_pool(8192, 0);
    fixture.config.hints = hints;
    fixture.config.hint_count = COUNT_OF(hints);
    zone_heap *heap = fixture_start();
    assert_int_equal(fill_heap(heap, 500, ZONE_TAG_STATIC, NULL, SIZE_MAX), unhinted);
    assert_sound(heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_blocks_start_in_the_fastest_pool_and_spill_over),
        cmocka_unit_test(a_preferred_pool_is_used_until_it_is_full),
        cmocka_unit_test(a_preferred_pool_gives_up_cache),
        cmocka_unit_test(a_request_goes_to_its_preferred_pool_whenever_it_can_be_made_to_fit),
        cmocka_unit_test(a_preferred_pool_is_searched_to_its_end),
        cmocka_unit_test(a_preferred_pool_gives_up_freed_level_blocks),
        cmocka_unit_test(a_required_pool_is_the_only_choice),
        cmocka_unit_test(too_large_is_judged_by_the_pools_allowed),
        cmocka_unit_test(a_pool_must_have_every_capability_asked_for),
        cmocka_unit_test(an_exclusive_pool_serves_only_those_who_ask),
        cmocka_unit_test(cache_stays_out_of_a_reserve),
        cmocka_unit_test(preferring_a_pool_does_not_open_its_reserve),
        cmocka_unit_test(all_cache_can_be_pinned_beside_a_reserve),
        cmocka_unit_test(a_reserve_holds_a_block_of_its_size_at_any_alignment_up_to_64),
        cmocka_unit_test(cache_that_requires_the_pool_may_be_pinned_in_its_reserve),
        cmocka_unit_test(cache_that_is_pinned_again_leaves_the_reserve_whole),
        cmocka_unit_test(a_reserve_may_be_larger_than_its_pool),
        cmocka_unit_test(growing_a_block_does_not_take_the_reserve),
        cmocka_unit_test(a_resized_block_with_a_demand_stays_in_its_pool),
        cmocka_unit_test(hints_steer_placement),
        cmocka_unit_test(nonsense_hints_cost_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
