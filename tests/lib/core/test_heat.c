/* Which tier a pinned block goes to: what a policy or a hint has it leave, and series of hints. */
#include "fixture.h"

#define K ((size_t)1024)

enum { BLOCK_BYTES = 1000, FAST = 0, SLOW = 1 };

#define HOT(bytes, its_tag)                                                                        \
    {                                                                                              \
        .size = (bytes), .tag = (its_tag), .heat = ZONE_HEAT_HOT                                   \
    }
#define FROZEN(bytes, its_tag)                                                                     \
    {                                                                                              \
        .size = (bytes), .tag = (its_tag), .heat = ZONE_HEAT_LEAVE(2024)                           \
    }

static zone_policy policy;
static size_t bytes_to_leave;
static size_t questions;
static zone_outlook last_outlook;

static size_t leave_as_told(const zone_request *request, zone_outlook *outlook)
{
    questions++;
    last_outlook = *outlook;
    outlook->notes += (zone_word)request->size;
    return bytes_to_leave;
}

/* Pools of 32K with these cycles, up to the first 0. */
static void reset_with_pools(const uint32_t *cycles)
{
    fixture_reset();
    for (; *cycles != 0; cycles++) {
        fixture_add_pool(32 * K, 0)->cycles = *cycles;
    }
}

static void reset_with_two_tiers(void)
{
    reset_with_pools((const uint32_t[]){1, 8, 0});
}

static void use_policy(uint32_t habits, size_t leave)
{
    policy = (zone_policy){habits, leave_as_told};
    bytes_to_leave = leave;
    questions = 0;
    fixture.config.policy = &policy;
}

static zone_heap *start_with_hints(const zone_hint *hints, size_t count)
{
    fixture.config.hints = hints;
    fixture.config.hint_count = count;
    return fixture_start();
}

static size_t pool_for(zone_heap *heap, size_t size, int tag)
{
    return pool_of(zone_alloc(heap, size, tag, NULL), size);
}

/* Pins blocks until one goes to this pool. */
static void pin_until(zone_heap *heap, size_t pool)
{
    while (pool_for(heap, BLOCK_BYTES, ZONE_TAG_LEVEL) != pool) {
    }
    assert_sound(heap);
}

static size_t unpinned(zone_heap *heap, size_t pool)
{
    const zone_stats stats = zone_get_stats(heap, pool);
    return stats.free_bytes + stats.cached_bytes;
}

/* The pool has that much left, and no room for a block besides. */
static void assert_left(zone_heap *heap, size_t pool, size_t bytes)
{
    assert_in_range(unpinned(heap, pool), bytes, bytes + BLOCK_BYTES + MAX_OVERHEAD);
}

TEST(a_pinned_block_leaves_what_the_policy_says)
{
    static void *lumps[4];
    for (size_t i = 0; i < 16; i++) {
        const size_t leave = i / 4 * 9000;
        reset_with_two_tiers();
        use_policy(i % 2 ? ZONE_PACK_PINNED : 0, leave);
        zone_heap *heap = fixture_start();
        fill_heap(heap, BLOCK_BYTES, ZONE_TAG_CACHE, lumps, i & 2 ? COUNT_OF(lumps) : 0);
        for (int frame = 0; frame < 3; frame++) {
            zone_upkeep(heap, 0);
        }
        pin_until(heap, SLOW);
        /* Only with ZONE_PACK_PINNED is cache sure to give way. */
        assert_in_range(unpinned(heap, FAST), leave,
                        leave + (i % 4 == 2 ? 5 : 1) * (BLOCK_BYTES + MAX_OVERHEAD));
    }
}

TEST(what_cold_blocks_leave_is_there_for_hot_ones_and_for_cache)
{
    void *lump = NULL;
    reset_with_two_tiers();
    use_policy(0, 20 * K);
    zone_heap *heap = fixture_start();
    pin_until(heap, SLOW);
    assert_int_equal(pool_of(zone_alloc(heap, 5 * K, ZONE_TAG_CACHE, &lump), 5 * K), FAST);
    bytes_to_leave = 0;
    assert_int_equal(pool_for(heap, 14 * K, ZONE_TAG_STATIC), FAST);
}

TEST(nothing_is_left_once_the_slower_tier_is_full)
{
    static const size_t leaves[] = {10 * K, 100 * K, SIZE_MAX};
    for (size_t i = 0; i < 2 * COUNT_OF(leaves); i++) {
        reset_with_two_tiers();
        use_policy(i % 2 ? ZONE_PACK_PINNED : 0, leaves[i / 2]);
        zone_heap *heap = fixture_start();
        pin_until(heap, SLOW);
        pin_until(heap, FAST);
        assert_left(heap, SLOW, 0);
        while (zone_alloc(heap, BLOCK_BYTES, ZONE_TAG_LEVEL, NULL)) {
        }
        assert_left(heap, FAST, 0);
    }
}

TEST(nothing_is_left_in_a_heap_of_one_tier)
{
    reset_with_pools((const uint32_t[]){1, 1, 0});
    use_policy(0, 48 * K);
    zone_heap *heap = fixture_start();
    pin_until(heap, 1);
    assert_left(heap, 0, 0);
}

TEST(banks_leave_their_bytes_together)
{
    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    use_policy(0, 10 * K);
    zone_heap *heap = fixture_start();
    pin_until(heap, 2);
    assert_left(heap, 0, 0);
    assert_left(heap, 1, 10 * K - unpinned(heap, 0));

    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    use_policy(0, 40 * K);
    heap = fixture_start();
    pin_until(heap, 2);
    assert_int_equal(zone_get_stats(heap, 1).pinned_blocks, 0);
    assert_left(heap, 0, 40 * K - unpinned(heap, 1));
}

TEST(what_is_pinned_in_a_later_bank_does_not_count_as_left)
{
    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    use_policy(0, 10 * K);
    zone_heap *heap = fixture_start();
    const zone_request filler = {.size = zone_get_stats(heap, 1).free_bytes - K,
                                 .tag = ZONE_TAG_STATIC,
                                 .placement = ZONE_PLACE_REQUIRE,
                                 .pool = 1};
    bytes_to_leave = 0;
    assert_non_null(zone_alloc_request(heap, &filler));
    bytes_to_leave = 10 * K;
    pin_until(heap, 2);
    assert_left(heap, 0, 10 * K - unpinned(heap, 1));
}

TEST(an_exclusive_bank_does_not_count_as_left)
{
    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    fixture.pools[1].exclusive = true;
    use_policy(0, 10 * K);
    zone_heap *heap = fixture_start();
    pin_until(heap, 2);
    assert_left(heap, 0, 10 * K);
}

TEST(a_middle_tier_leaves_what_the_fastest_cannot)
{
    for (size_t leave = 8 * K; leave <= 56 * K; leave += 16 * K) {
        reset_with_pools((const uint32_t[]){1, 4, 16, 0});
        use_policy(0, leave);
        zone_heap *heap = fixture_start();
        const size_t fast = unpinned(heap, 0);
        pin_until(heap, 2);
        assert_left(heap, 0, leave < fast ? leave : fast);
        assert_left(heap, 1, leave < fast ? 0 : leave - fast);
    }
}

TEST(a_policy_does_not_send_a_block_to_a_slow_pool_that_it_would_half_fill)
{
    reset_with_two_tiers();
    use_policy(0, 100 * K);
    zone_heap *heap = fixture_start();
    assert_int_equal(pool_for(heap, 1 * K, ZONE_TAG_STATIC), 1);
    assert_int_equal(pool_for(heap, 20 * K, ZONE_TAG_STATIC), 0);
}

TEST(a_slower_pool_that_is_added_later_makes_blocks_leave)
{
    reset_with_pools((const uint32_t[]){1, 0});
    use_policy(0, 20 * K);
    zone_heap *heap = fixture_start();
    assert_int_equal(zone_add_pool(heap, fixture_late_pool(32 * K, 0)), ZONE_OK);
    pin_until(heap, SLOW);
    assert_left(heap, FAST, 20 * K);
}

TEST(a_named_pool_counts_for_more_than_heat)
{
    reset_with_two_tiers();
    use_policy(0, SIZE_MAX);
    zone_heap *heap = fixture_start();
    zone_request request = {.size = 100, .tag = ZONE_TAG_STATIC, .placement = ZONE_PLACE_PREFER};
    assert_int_equal(pool_of(zone_alloc_request(heap, &request), 100), FAST);
    request.placement = ZONE_PLACE_REQUIRE;
    assert_int_equal(pool_of(zone_alloc_request(heap, &request), 100), FAST);
}

TEST(a_block_that_grows_elsewhere_leaves_as_a_new_one_would)
{
    reset_with_two_tiers();
    use_policy(0, 20 * K);
    zone_heap *heap = fixture_start();
    void *block = zone_alloc(heap, 500, ZONE_TAG_STATIC, NULL);
    assert_int_equal(pool_for(heap, 500, ZONE_TAG_STATIC), FAST);
    assert_int_equal(pool_of(zone_realloc(heap, block, 15 * K), 15 * K), SLOW);
}

/* Small static blocks are parked when they are freed, while half of the last pool and 16K is free.
 */
TEST(small_blocks_that_come_and_go_keep_to_their_tier_and_do_not_pile_up)
{
    fixture_reset();
    fixture_add_pool(32 * K, 0);
    fixture_add_pool(200 * K, 0);
    use_policy(ZONE_PACK_PINNED, 0);
    zone_heap *heap = fixture_start();
    void *first[2] = {NULL, NULL};
    for (size_t i = 0; i < 100; i++) {
        bytes_to_leave = i % 2 == FAST ? 0 : SIZE_MAX;
        void *block = zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL);
        first[i % 2] = i < 2 ? block : first[i % 2];
        assert_int_equal(pool_of(block, 100), i % 2);
        assert_ptr_equal(block, first[i % 2]);
        zone_free(heap, block);
    }
}

TEST(in_one_tier_parked_blocks_are_reused_whatever_their_heat)
{
    fixture_reset();
    fixture_add_pool(200 * K, 0);
    use_policy(0, 8 * K);
    zone_heap *heap = fixture_start();
    void *lower = zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL);
    void *upper = zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL);
    zone_free(heap, lower);
    zone_free(heap, upper);
    assert_ptr_equal(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL), upper);
    assert_ptr_equal(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL), lower);
}

TEST(a_policy_is_asked_once_for_each_request_and_keeps_its_notes)
{
    static const zone_hint hint = HOT(300, ZONE_TAG_STATIC);
    void *lump = NULL;
    reset_with_two_tiers();
    use_policy(0, 0);
    zone_heap *heap = start_with_hints(&hint, 1);
    void *block = zone_alloc(heap, 20, ZONE_TAG_STATIC, NULL);
    assert_int_equal(last_outlook.notes, 0);
    assert_non_null(zone_alloc(heap, 300, ZONE_TAG_STATIC, NULL));
    assert_non_null(zone_realloc(heap, block, 4000));
    assert_null(zone_alloc(heap, 50000, ZONE_TAG_STATIC, NULL));
    look_up(heap, &lump, 1, 0);
    assert_int_equal(questions, 5);
    assert_int_equal(last_outlook.notes, 54320);
}

static size_t level_requests(zone_heap *heap)
{
    assert_non_null(zone_alloc(heap, 10, ZONE_TAG_STATIC, NULL));
    return last_outlook.level_requests;
}

TEST(a_policy_knows_how_far_a_level_has_come)
{
    void *lump = NULL;
    reset_with_two_tiers();
    use_policy(0, 0);
    zone_heap *heap = fixture_start();
    assert_non_null(zone_alloc(heap, 10, ZONE_TAG_LEVEL, NULL));
    assert_int_equal(last_outlook.level_requests, 0);
    assert_non_null(zone_alloc(heap, 10, ZONE_TAG_LEVEL + 1, NULL));
    assert_non_null(zone_alloc(heap, 10, ZONE_TAG_LEVEL, &lump));
    assert_int_equal(level_requests(heap), 2);
    zone_free_tags(heap, 1, ZONE_TAG_LEVEL - 1);
    zone_free_tags(heap, ZONE_TAG_PURGE_LEVEL, ZONE_TAG_MAX);
    assert_int_equal(level_requests(heap), 2);
    zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
    assert_int_equal(level_requests(heap), 0);
}

TEST(a_policy_knows_whether_the_second_tier_is_cached)
{
    for (size_t cached = 0; cached < 3; cached++) {
        reset_with_pools((const uint32_t[]){1, 4, 16, 0});
        fixture.pools[cached].cache_size = 4096;
        use_policy(0, 0);
        assert_non_null(zone_alloc(fixture_start(), 10, ZONE_TAG_STATIC, NULL));
        assert_int_equal(last_outlook.slow_is_cached, cached == 1);
    }
}

/* Pins blocks with this hint until one goes to slow RAM. */
static zone_heap *spill_with_hint(uint8_t heat, bool brief)
{
    static zone_hint hint;
    hint = (zone_hint){.size = BLOCK_BYTES, .tag = ZONE_TAG_LEVEL, .heat = heat, .brief = brief};
    zone_heap *heap = start_with_hints(&hint, 1);
    pin_until(heap, fixture.config.pool_count - 1);
    return heap;
}

TEST(a_graded_hint_leaves_so_many_k_in_eights)
{
    assert_int_equal(ZONE_HEAT_LEAVE(0), ZONE_HEAT_HOT);
    assert_int_equal(ZONE_HEAT_LEAVE(2024), UINT8_MAX);
    for (size_t k = 0; k < 32; k += 4) {
        reset_with_two_tiers();
        assert_left(spill_with_hint((uint8_t)ZONE_HEAT_LEAVE(k), false), FAST, k / 8 * 8 * K);
    }
}

TEST(a_cold_hint_leaves_seven_eighths_of_the_whole_tier)
{
    reset_with_two_tiers();
    assert_left(spill_with_hint(ZONE_HEAT_COLD, false), FAST, 28 * K);

    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    zone_heap *heap = spill_with_hint(ZONE_HEAT_COLD, false);
    assert_left(heap, 0, 56 * K - unpinned(heap, 1));

    reset_with_pools((const uint32_t[]){1, 1, 8, 0});
    fixture.pools[0].exclusive = true;
    fixture.pools[0].size = 2 * K;
    assert_left(spill_with_hint(ZONE_HEAT_COLD, false), 1, 28 * K);
}

TEST(a_range_holds_from_its_size_to_the_next_range_unless_a_size_has_its_own_hint)
{
    static const zone_hint hints[] = {FROZEN(40, ZONE_TAG_LEVEL), HOT(300, ZONE_TAG_STATIC),
                                      FROZEN(ZONE_SIZE_FROM(100), ZONE_TAG_STATIC),
                                      HOT(ZONE_SIZE_FROM(200), ZONE_TAG_LEVEL),
                                      HOT(ZONE_SIZE_FROM(1000), ZONE_TAG_STATIC)};
    static const size_t sizes[][2] = {{40, FAST},  {99, FAST},  {100, SLOW},  {299, SLOW},
                                      {300, FAST}, {999, SLOW}, {1000, FAST}, {5000, FAST}};
    reset_with_two_tiers();
    zone_heap *const heap = start_with_hints(hints, sizeof hints / sizeof *hints);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_int_equal(pool_for(heap, sizes[i][0], ZONE_TAG_STATIC), sizes[i][1]);
    }
    assert_int_equal(pool_for(heap, 40, ZONE_TAG_LEVEL), SLOW);
}

/* Packing remembers a block to go on from, which a quick free must not merge away unnoticed. */
TEST(hinted_blocks_are_packed_safely_after_quick_frees)
{
    static const zone_hint hints[] = {HOT(ZONE_SIZE_FROM(2000), ZONE_TAG_STATIC)};
    reset_with_two_tiers();
    zone_heap *const heap = start_with_hints(hints, COUNT_OF(hints));
    void *const below = zone_alloc(heap, 500, ZONE_TAG_STATIC, NULL);
    zone_free(heap, zone_alloc(heap, 2000, ZONE_TAG_STATIC, NULL));
    zone_free(heap, below);

    void *const across = zone_alloc(heap, 1500, ZONE_TAG_STATIC, NULL);
    assert_ptr_equal(across, below);
    write_pattern(across, 1500, 1);
    void *const packed = zone_alloc(heap, 2000, ZONE_TAG_STATIC, NULL);
    assert_int_equal(pool_of(packed, 2000), FAST);
    write_pattern(packed, 2000, 2);
    assert_pattern(across, 1500, 1);
    assert_int_equal(zone_check(heap), ZONE_OK);
}

TEST(a_hint_overrules_the_policy_if_it_knows_the_heat)
{
    static const size_t cases[][2] = {{ZONE_HEAT_HOT, 0},
                                      {ZONE_HEAT_LEAVE(8), 8 * K},
                                      {ZONE_HEAT_LEAVE(24), 24 * K},
                                      {ZONE_HEAT_COLD, 28 * K},
                                      {ZONE_HEAT_UNKNOWN, 14 * K}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reset_with_two_tiers();
        use_policy(0, 14 * K);
        assert_left(spill_with_hint((uint8_t)cases[i][0], false), FAST, cases[i][1]);
    }
}

TEST(a_brief_hint_only_ever_lowers_what_a_block_leaves)
{
    reset_with_two_tiers();
    use_policy(0, SIZE_MAX);
    assert_left(spill_with_hint(ZONE_HEAT_UNKNOWN, true), FAST, ZONE_HOT_BYTES);
    reset_with_two_tiers();
    use_policy(0, 10 * K);
    assert_left(spill_with_hint(ZONE_HEAT_UNKNOWN, true), FAST, 10 * K);
    reset_with_two_tiers();
    assert_left(spill_with_hint(ZONE_HEAT_UNKNOWN, true), FAST, 0);
}

/* Makes a request for each letter, which must go to the fast pool for F and the slow for S. */
static void assert_places(zone_heap *heap, size_t size, int tag, const char *places)
{
    for (; *places != '\0'; places++) {
        assert_int_equal(pool_for(heap, size, tag), *places == 'F' ? FAST : SLOW);
    }
}

static zone_heap *start_with_series(void)
{
    static const zone_hint hints[] = {
        FROZEN(0, ZONE_TAG_LEVEL),
        FROZEN(0, ZONE_TAG_LEVEL),
        HOT(0, ZONE_TAG_LEVEL),
        FROZEN(100, ZONE_TAG_STATIC),
        HOT(100, ZONE_TAG_STATIC),
        HOT(100, ZONE_TAG_LEVEL),
        FROZEN(100, ZONE_TAG_LEVEL),
        HOT(100, ZONE_TAG_LEVEL),
        FROZEN(100, ZONE_TAG_LEVEL),
        {.size = 100, .tag = ZONE_TAG_LEVEL, .owned = 1, .heat = ZONE_HEAT_HOT},
        HOT(200, ZONE_TAG_LEVEL)};
    reset_with_two_tiers();
    return start_with_hints(hints, COUNT_OF(hints));
}

TEST(each_hint_of_a_series_has_its_turn_and_the_last_all_the_rest)
{
    void *lump = NULL;
    zone_heap *heap = start_with_series();
    assert_places(heap, 100, ZONE_TAG_LEVEL, "FS");
    assert_places(heap, 100, ZONE_TAG_STATIC, "SFFF");
    assert_int_equal(pool_of(zone_alloc(heap, 100, ZONE_TAG_LEVEL, &lump), 100), FAST);
    assert_places(heap, 100, ZONE_TAG_LEVEL, "FSSS");
}

TEST(a_series_for_any_size_counts_the_requests_that_have_no_hint_of_their_own)
{
    zone_heap *heap = start_with_series();
    assert_places(heap, 30, ZONE_TAG_LEVEL, "S");
    assert_places(heap, 200, ZONE_TAG_LEVEL, "FF");
    assert_places(heap, 100, ZONE_TAG_LEVEL, "F");
    assert_places(heap, 700, ZONE_TAG_LEVEL, "S");
    assert_places(heap, 50, ZONE_TAG_LEVEL, "FF");
}

TEST(free_tags_starts_the_series_of_its_tags_again)
{
    zone_heap *heap = start_with_series();
    assert_places(heap, 100, ZONE_TAG_STATIC, "S");
    for (int level = 0; level < 3; level++) {
        assert_places(heap, 100, ZONE_TAG_LEVEL, "FS");
        zone_free_tags(heap, ZONE_TAG_LEVEL + 1, ZONE_TAG_MAX);
        assert_places(heap, 100, ZONE_TAG_LEVEL, "FSS");
        assert_places(heap, 30, ZONE_TAG_LEVEL, "SSF");
        zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL);
        assert_places(heap, 100, ZONE_TAG_STATIC, "F");
    }
}

TEST(series_beyond_the_limit_keep_to_their_first_hint_until_another_ends)
{
    enum { SERIES = ZONE_HINT_SERIES_MAX + 2 };
    zone_hint hints[2 * SERIES];
    for (size_t i = 0; i < SERIES; i++) {
        const uint8_t tag = i == 1 ? ZONE_TAG_LEVEL : ZONE_TAG_STATIC;
        hints[2 * i] = (zone_hint)FROZEN((uint32_t)(100 + i), tag);
        hints[2 * i + 1] = (zone_hint)HOT((uint32_t)(100 + i), tag);
    }
    reset_with_two_tiers();
    zone_heap *heap = start_with_hints(hints, COUNT_OF(hints));
    for (size_t i = 0; i < SERIES; i++) {
        assert_places(heap, 100 + i, hints[2 * i].tag, i < ZONE_HINT_SERIES_MAX ? "SFF" : "SSS");
    }
    zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL);
    /* A series that is under way does not start again in the place that has become free. */
    assert_places(heap, 102, ZONE_TAG_STATIC, "F");
    assert_places(heap, 100 + SERIES - 1, ZONE_TAG_STATIC, "SFF");
    assert_places(heap, 100 + SERIES - 2, ZONE_TAG_STATIC, "SSS");
}

TEST(a_series_ends_with_its_256th_hint)
{
    static zone_hint hints[300];
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        hints[i] = i == 255 ? (zone_hint)HOT(8, 1) : (zone_hint)FROZEN(8, 1);
    }
    reset_with_two_tiers();
    zone_heap *heap = start_with_hints(hints, COUNT_OF(hints));
    for (size_t i = 0; i < COUNT_OF(hints) + 10; i++) {
        assert_places(heap, 8, 1, i < 255 ? "S" : "F");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pinned_block_leaves_what_the_policy_says),
        cmocka_unit_test(what_cold_blocks_leave_is_there_for_hot_ones_and_for_cache),
        cmocka_unit_test(nothing_is_left_once_the_slower_tier_is_full),
        cmocka_unit_test(nothing_is_left_in_a_heap_of_one_tier),
        cmocka_unit_test(banks_leave_their_bytes_together),
        cmocka_unit_test(what_is_pinned_in_a_later_bank_does_not_count_as_left),
        cmocka_unit_test(an_exclusive_bank_does_not_count_as_left),
        cmocka_unit_test(a_middle_tier_leaves_what_the_fastest_cannot),
        cmocka_unit_test(a_policy_does_not_send_a_block_to_a_slow_pool_that_it_would_half_fill),
        cmocka_unit_test(a_slower_pool_that_is_added_later_makes_blocks_leave),
        cmocka_unit_test(a_named_pool_counts_for_more_than_heat),
        cmocka_unit_test(a_block_that_grows_elsewhere_leaves_as_a_new_one_would),
        cmocka_unit_test(small_blocks_that_come_and_go_keep_to_their_tier_and_do_not_pile_up),
        cmocka_unit_test(in_one_tier_parked_blocks_are_reused_whatever_their_heat),
        cmocka_unit_test(a_policy_is_asked_once_for_each_request_and_keeps_its_notes),
        cmocka_unit_test(a_policy_knows_how_far_a_level_has_come),
        cmocka_unit_test(a_policy_knows_whether_the_second_tier_is_cached),
        cmocka_unit_test(a_graded_hint_leaves_so_many_k_in_eights),
        cmocka_unit_test(a_cold_hint_leaves_seven_eighths_of_the_whole_tier),
        cmocka_unit_test(
            a_range_holds_from_its_size_to_the_next_range_unless_a_size_has_its_own_hint),
        cmocka_unit_test(hinted_blocks_are_packed_safely_after_quick_frees),
        cmocka_unit_test(a_hint_overrules_the_policy_if_it_knows_the_heat),
        cmocka_unit_test(a_brief_hint_only_ever_lowers_what_a_block_leaves),
        cmocka_unit_test(each_hint_of_a_series_has_its_turn_and_the_last_all_the_rest),
        cmocka_unit_test(a_series_for_any_size_counts_the_requests_that_have_no_hint_of_their_own),
        cmocka_unit_test(free_tags_starts_the_series_of_its_tags_again),
        cmocka_unit_test(series_beyond_the_limit_keep_to_their_first_hint_until_another_ends),
        cmocka_unit_test(a_series_ends_with_its_256th_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
