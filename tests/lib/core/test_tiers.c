/* Banks and tiers, pools added at run time, processor caches, and cache that must stay put. */
#include "fixture.h"

#include <string.h>

enum { LUMP_BYTES = 1000, LUMPS = 10, POOL_BYTES = 32768 };

static void *lumps[64];

static void use_lumps(zone_heap *heap, size_t count, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < count; i++) {
            assert_false(look_up(heap, &lumps[i], LUMP_BYTES, i));
            assert_pattern(lumps[i], LUMP_BYTES, i);
        }
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    assert_sound(heap);
}

static void reset_with_cycles(uint32_t first, uint32_t second)
{
    fixture_reset();
    fixture_add_pool(POOL_BYTES, 0)->cycles = first;
    fixture_add_pool(POOL_BYTES, 0)->cycles = second;
}

/* Leaves the lumps in the second pool, and the first pool empty. */
static zone_heap *start_in_second_pool(zone_placement placement)
{
    zone_heap *heap = fixture_start();
    void *filler = occupy_pool(heap, 0);
    for (uint32_t i = 0; i < LUMPS; i++) {
        const zone_request request = {
            .size = LUMP_BYTES, .tag = ZONE_TAG_CACHE, .owner = &lumps[i], .placement = placement};
        assert_non_null(zone_alloc_request(heap, &request));
        write_pattern(lumps[i], LUMP_BYTES, i);
    }
    zone_free(heap, filler);
    assert_int_equal(zone_get_stats(heap, 1).cached_blocks, LUMPS);
    return heap;
}

static size_t lumps_promoted(zone_placement placement)
{
    zone_heap *heap = start_in_second_pool(placement);
    use_lumps(heap, LUMPS, 50);
    assert_int_equal(fixture.moves, zone_get_stats(heap, 0).cached_blocks);
    return fixture.moves;
}

TEST(cache_is_promoted_between_tiers_and_not_between_banks)
{
    static const uint32_t cases[][3] = {
        {0, 0, LUMPS}, {1, 8, LUMPS}, {5, 0, LUMPS}, {1, 1, 0}, {UINT32_MAX, UINT32_MAX, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset_with_cycles(cases[i][0], cases[i][1]);
        assert_int_equal(lumps_promoted(ZONE_PLACE_ANY), cases[i][2]);
    }
}

TEST(cache_is_promoted_into_any_bank_of_the_fast_tier)
{
    reset_with_cycles(1, 1);
    fixture_add_pool(POOL_BYTES, 0)->cycles = 8;
    zone_heap *heap = fixture_start();
    occupy_pool(heap, 0);
    void *filler = occupy_pool(heap, 1);
    assert_int_equal(fill_heap(heap, LUMP_BYTES, ZONE_TAG_CACHE, lumps, LUMPS), LUMPS);
    zone_free(heap, filler);
    use_lumps(heap, LUMPS, 50);
    assert_int_equal(zone_get_stats(heap, 1).cached_blocks, LUMPS);
}

TEST(blocks_that_fit_the_processor_cache_are_not_promoted)
{
    reset_with_cycles(1, 8);
    fixture.pools[1].cache_size = 2 * LUMPS * LUMP_BYTES;
    assert_int_equal(lumps_promoted(ZONE_PLACE_ANY), 0);
    reset_with_cycles(1, 8);
    fixture.pools[1].cache_size = 3 * LUMP_BYTES;
    assert_in_range(lumps_promoted(ZONE_PLACE_ANY), LUMPS - 3, LUMPS);
}

TEST(a_pin_and_its_release_count_once_against_the_processor_cache)
{
    reset_with_cycles(1, 8);
    fixture.pools[1].cache_size = LUMPS * (LUMP_BYTES + MAX_OVERHEAD);
    zone_heap *heap = start_in_second_pool(ZONE_PLACE_ANY);
    for (int frame = 0; frame < 20; frame++) {
        for (size_t i = 0; i < 2 * (size_t)LUMPS; i++) {
            assert_int_equal(zone_change_tag(heap, lumps[i % LUMPS], ZONE_TAG_STATIC), ZONE_OK);
            assert_int_equal(zone_change_tag(heap, lumps[i % LUMPS], ZONE_TAG_CACHE), ZONE_OK);
        }
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    assert_int_equal(fixture.moves, 0);
}

/* Uses a few lumps in each frame, with `count` blocks of another kind before or after them. */
static void assert_promoted_beside(zone_request rival, size_t count, bool rivals_first)
{
    enum { HOT = 5 };
    void **rivals = &lumps[HOT];
    fixture_reset();
    fixture_add_pool(16384, 0);
    fixture_add_pool(65536, 0);
    zone_heap *heap = fixture_start();
    void *filler = occupy_pool(heap, 0);
    assert_int_equal(fill_heap(heap, LUMP_BYTES, ZONE_TAG_CACHE, lumps, HOT), HOT);
    for (rival.owner = rivals; rival.owner < rivals + count; rival.owner++) {
        assert_non_null(zone_alloc_request(heap, &rival));
    }
    for (int frame = 0; frame < 70; frame++) {
        /* By now the uses have paid for any move. */
        zone_free(heap, frame == 20 ? filler : NULL);
        for (size_t use = 0; use < HOT + count; use++) {
            const size_t i = rivals_first ? (use + HOT) % (HOT + count) : use;
            const int tag = i < HOT ? ZONE_TAG_CACHE : rival.tag;
            assert_int_equal(zone_change_tag(heap, lumps[i], tag), ZONE_OK);
        }
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    assert_int_equal(zone_get_stats(heap, 0).cached_blocks, HOT);
}

TEST(blocks_that_cannot_move_do_not_starve_promotion)
{
    static const zone_request rivals[] = {
        {.size = LUMP_BYTES, .tag = ZONE_TAG_STATIC},
        {.size = LUMP_BYTES, .tag = ZONE_TAG_CACHE, .alignment = 64},
        {.size = LUMP_BYTES, .tag = ZONE_TAG_CACHE, .placement = ZONE_PLACE_FIXED},
        {.size = LUMP_BYTES, .tag = ZONE_TAG_CACHE, .placement = ZONE_PLACE_REQUIRE, .pool = 1}};
    for (size_t i = 0; i < 2 * COUNT_OF(rivals); i++) {
        assert_promoted_beside(rivals[i / 2], 16, i % 2);
    }
}

TEST(a_block_too_large_for_the_fast_pool_does_not_starve_promotion)
{
    const zone_request rival = {.size = 20000, .tag = ZONE_TAG_CACHE};
    assert_promoted_beside(rival, 1, false);
    assert_promoted_beside(rival, 1, true);
}

static void use_lumps_every(zone_heap *heap, int interval, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        use_lumps(heap, frame % interval == 0 ? LUMPS : 0, 1);
    }
}

TEST(cache_is_promoted_at_any_interval_to_free_bytes_or_over_staler_cache)
{
    static const int intervals[] = {2, 3, 4, 7, 16};
    for (size_t i = 0; i < 2 * COUNT_OF(intervals); i++) {
        reset_with_cycles(1, 8);
        zone_heap *heap = start_in_second_pool(ZONE_PLACE_ANY);
        if (i % 2) {
            fill_heap(heap, LUMP_BYTES, ZONE_TAG_CACHE, &lumps[LUMPS], POOL_BYTES / LUMP_BYTES);
            use_lumps(heap, 0, 200);
        }
        use_lumps_every(heap, intervals[i / 2], 30 * intervals[i / 2]);
        for (size_t k = 0; k < LUMPS; k++) {
            assert_int_equal(pool_of(lumps[k], LUMP_BYTES), 0);
        }
        assert_int_equal(fixture.purges, 0);
    }
}

TEST(cache_is_not_promoted_over_cache_that_is_used_more_often)
{
    void **residents = &lumps[LUMPS];
    reset_with_cycles(1, 8);
    zone_heap *heap = start_in_second_pool(ZONE_PLACE_ANY);
    size_t count = 0;
    while (zone_get_stats(heap, 0).largest_free >= LUMP_BYTES) {
        assert_non_null(zone_alloc(heap, LUMP_BYTES, ZONE_TAG_CACHE, &residents[count++]));
    }
    use_lumps(heap, 0, 20);
    for (int round = 0; round < 40; round++) {
        for (size_t i = 0; i < count; i++) {
            assert_false(look_up(heap, &residents[i], LUMP_BYTES, 0));
        }
        use_lumps(heap, 0, 3);
        use_lumps(heap, round % 5 == 0 ? LUMPS : 0, 1);
    }
    assert_int_equal(fixture.moves + fixture.purges, 0);
}

/* Frees skip some bookkeeping until a heap has cache, so nothing may remember a block till then. */
TEST(upkeep_forgets_a_block_that_was_freed_before_the_heap_had_cache)
{
    enum { WORDS = 3000, LIKE_A_CACHE_HEADER = 0x04000080 };
    reset_with_cycles(1, 8);
    zone_heap *heap = fixture_start();
    void *filler = zone_alloc(heap, zone_get_stats(heap, 0).largest_free, ZONE_TAG_STATIC, NULL);
    void *below = zone_alloc(heap, 4000, ZONE_TAG_STATIC, NULL);
    assert_non_null(zone_alloc(heap, 400, ZONE_TAG_STATIC, &lumps[0]));
    zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    assert_int_equal(zone_change_tag(heap, lumps[0], ZONE_TAG_STATIC), ZONE_OK);
    zone_free(heap, lumps[0]);
    zone_free(heap, below);

    zone_word *data = zone_alloc(heap, WORDS * sizeof *data, ZONE_TAG_STATIC, NULL);
    for (size_t i = 0; i < WORDS; i++) {
        data[i] = LIKE_A_CACHE_HEADER;
    }
    zone_free(heap, filler);
    look_up(heap, &lumps[0], 400, 0);
    zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    assert_int_equal(fixture.moves + fixture.purges, 0);
    for (size_t i = 0; i < WORDS; i++) {
        assert_int_equal(data[i], LIKE_A_CACHE_HEADER);
    }
}

TEST(a_heap_that_never_moves_promotes_nothing)
{
    reset_with_cycles(1, 8);
    fixture.config.never_move = true;
    assert_int_equal(lumps_promoted(ZONE_PLACE_ANY), 0);
}

TEST(a_fixed_block_is_not_promoted)
{
    reset_with_cycles(1, 8);
    assert_int_equal(lumps_promoted(ZONE_PLACE_FIXED), 0);
}

TEST(cache_that_may_not_move_is_purged_to_make_room)
{
    for (int whole_heap = 0; whole_heap < 2; whole_heap++) {
        void *places[28];
        fixture_reset();
        fixture_add_pool(POOL_BYTES, 0);
        fixture.config.never_move = whole_heap;
        zone_heap *heap = fixture_start();
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            const zone_request request = {.size = LUMP_BYTES,
                                          .tag = ZONE_TAG_CACHE,
                                          .owner = &lumps[i],
                                          .placement =
                                              whole_heap ? ZONE_PLACE_ANY : ZONE_PLACE_FIXED};
            places[i] = zone_alloc_request(heap, &request);
        }
        for (size_t i = 0; i < COUNT_OF(places); i += 2) {
            zone_free(heap, lumps[i]);
        }
        assert_non_null(zone_alloc(heap, 8000, ZONE_TAG_STATIC, NULL));
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            assert_true(lumps[i] == places[i] || lumps[i] == NULL);
        }
        assert_true(fixture.purges > 0);
        assert_int_equal(fixture.moves, 0);
    }
}

TEST(a_fixed_block_names_no_pool)
{
    reset_with_cycles(0, 0);
    fixture.pools[0].exclusive = true;
    zone_heap *heap = fixture_start();
    const zone_request request = {.size = 100, .tag = 1, .placement = ZONE_PLACE_FIXED};
    assert_int_equal(pool_of(zone_alloc_request(heap, &request), 100), 1);
}

TEST(an_added_pool_takes_the_next_index_and_serves_a_full_heap)
{
    zone_heap *heap = fixture_heap(2, 8192);
    fill_heap(heap, LUMP_BYTES, ZONE_TAG_STATIC, NULL, SIZE_MAX);
    for (size_t index = 2; index < 5; index++) {
        assert_null(zone_alloc(heap, 5000, ZONE_TAG_STATIC, NULL));
        zone_pool_config passing = *fixture_late_pool(8191, index);
        assert_int_equal(zone_add_pool(heap, &passing), ZONE_OK);
        memset(&passing, 0xFF, sizeof passing);
        assert_int_equal(info_of(heap, zone_alloc(heap, 5000, ZONE_TAG_STATIC, NULL)).pool, index);
        assert_int_equal(zone_get_stats(heap, index).size, 8191);
        assert_sound(heap);
    }
    zone_free_tags(heap, 1, ZONE_TAG_MAX);
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).pinned_blocks, 0);
}

TEST(a_pool_too_small_to_use_keeps_its_index)
{
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture_add_pool(8, 0);
    zone_heap *heap = fixture_start();
    assert_int_equal(zone_add_pool(heap, fixture_late_pool(16384, 0)), ZONE_OK);
    assert_int_equal(info_of(heap, zone_alloc(heap, 10000, ZONE_TAG_STATIC, NULL)).pool, 2);
}

TEST(an_added_pool_comes_after_those_that_are_no_slower)
{
    /* Its cycles beside pools of 2 and 8, and the order in which the three fill. */
    static const uint32_t cases[][4] = {{1, 2, 0, 1}, {2, 0, 2, 1}, {5, 0, 2, 1},
                                        {8, 0, 1, 2}, {9, 0, 1, 2}, {0, 0, 1, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset_with_cycles(2, 8);
        zone_heap *heap = fixture_start();
        zone_pool_config *pool = fixture_late_pool(POOL_BYTES, 0);
        pool->cycles = cases[i][0];
        assert_int_equal(zone_add_pool(heap, pool), ZONE_OK);
        for (size_t k = 1; k <= 3; k++) {
            assert_int_equal(pool_of(zone_alloc(heap, 20000, 1, NULL), 20000), cases[i][k]);
        }
        assert_sound(heap);
    }
}

TEST(an_added_pool_does_not_pass_one_whose_cycles_are_not_stated)
{
    /* The cycles of two pools, and the order in which they fill beside an added one of 20. */
    static const uint32_t cases[][5] = {{0, 0, 0, 1, 2}, {2, 0, 0, 1, 2}, {0, 30, 0, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset_with_cycles(cases[i][0], cases[i][1]);
        zone_heap *heap = fixture_start();
        zone_pool_config *pool = fixture_late_pool(POOL_BYTES, 0);
        pool->cycles = 20;
        assert_int_equal(zone_add_pool(heap, pool), ZONE_OK);
        for (size_t k = 2; k < 5; k++) {
            assert_int_equal(pool_of(zone_alloc(heap, 20000, 1, NULL), 20000), cases[i][k]);
        }
    }
}

TEST(cache_is_promoted_into_a_faster_pool_added_later)
{
    fixture_reset();
    fixture_add_pool(POOL_BYTES, 0)->cycles = 8;
    zone_heap *heap = fixture_start();
    assert_int_equal(fill_heap(heap, LUMP_BYTES, ZONE_TAG_CACHE, lumps, LUMPS), LUMPS);
    use_lumps(heap, LUMPS, 5);
    zone_pool_config *pool = fixture_late_pool(POOL_BYTES, 0);
    pool->cycles = 1;
    assert_int_equal(zone_add_pool(heap, pool), ZONE_OK);
    use_lumps(heap, LUMPS, 50);
    assert_int_equal(zone_get_stats(heap, 1).cached_blocks, LUMPS);
}

TEST(an_added_pool_has_its_capabilities_and_may_be_exclusive)
{
    reset_with_cycles(2, 8);
    zone_heap *heap = fixture_start();
    zone_pool_config *pool = fixture_late_pool(POOL_BYTES, 0);
    pool->cycles = 1;
    pool->caps = ZONE_CAP_EXEC;
    pool->exclusive = true;
    assert_int_equal(zone_add_pool(heap, pool), ZONE_OK);
    const zone_request code = {.size = 100, .tag = ZONE_TAG_STATIC, .caps = ZONE_CAP_EXEC};
    assert_int_equal(pool_of(zone_alloc_request(heap, &code), 100), 2);
    assert_int_equal(pool_of(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL), 100), 0);
}

TEST(a_pool_that_overlaps_or_is_too_small_is_not_added)
{
    /* Its start and size, beside a pool of 4096 bytes at 4096. */
    static const size_t cases[][2] = {{4096, 4096}, {8191, 4096}, {1, 4096}, {5000, 2000},
                                      {0, 12288},   {8192, 16},   {8192, 0}};
    fixture_reset();
    unsigned char *memory = fixture_add_pool(16384, 0)->base;
    const zone_pool_config first = {.base = memory + 4096, .size = 4096};
    fixture.config.pools = &first;
    zone_heap *heap = fixture_start();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const zone_pool_config pool = {.base = memory + cases[i][0], .size = cases[i][1]};
        assert_int_equal(zone_add_pool(heap, &pool), ZONE_NO_POOL);
        assert_error(heap, ZONE_NO_POOL);
        assert_sound(heap);
    }
    assert_int_equal(zone_add_pool(heap, &(zone_pool_config){.size = 4096}), ZONE_NO_POOL);

    /* Pools may touch, and a refusal uses up no index. */
    for (size_t index = 1; index <= 2; index++) {
        const zone_pool_config pool = {.base = memory + (index - 1) * 8192, .size = 4096};
        assert_int_equal(zone_add_pool(heap, &pool), ZONE_OK);
        assert_int_equal(zone_get_stats(heap, index).size, 4096);
    }
    assert_sound(heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cache_is_promoted_between_tiers_and_not_between_banks),
        cmocka_unit_test(cache_is_promoted_into_any_bank_of_the_fast_tier),
        cmocka_unit_test(blocks_that_fit_the_processor_cache_are_not_promoted),
        cmocka_unit_test(a_pin_and_its_release_count_once_against_the_processor_cache),
        cmocka_unit_test(blocks_that_cannot_move_do_not_starve_promotion),
        cmocka_unit_test(a_block_too_large_for_the_fast_pool_does_not_starve_promotion),
        cmocka_unit_test(cache_is_promoted_at_any_interval_to_free_bytes_or_over_staler_cache),
        cmocka_unit_test(cache_is_not_promoted_over_cache_that_is_used_more_often),
        cmocka_unit_test(upkeep_forgets_a_block_that_was_freed_before_the_heap_had_cache),
        cmocka_unit_test(a_heap_that_never_moves_promotes_nothing),
        cmocka_unit_test(a_fixed_block_is_not_promoted),
        cmocka_unit_test(cache_that_may_not_move_is_purged_to_make_room),
        cmocka_unit_test(a_fixed_block_names_no_pool),
        cmocka_unit_test(an_added_pool_takes_the_next_index_and_serves_a_full_heap),
        cmocka_unit_test(a_pool_too_small_to_use_keeps_its_index),
        cmocka_unit_test(an_added_pool_comes_after_those_that_are_no_slower),
        cmocka_unit_test(an_added_pool_does_not_pass_one_whose_cycles_are_not_stated),
        cmocka_unit_test(cache_is_promoted_into_a_faster_pool_added_later),
        cmocka_unit_test(an_added_pool_has_its_capabilities_and_may_be_exclusive),
        cmocka_unit_test(a_pool_that_overlaps_or_is_too_small_is_not_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
