/* What each part of a zone_policy changes, against the same calls on a heap without it. */
#include "fixture.h"

#include <string.h>

enum { LUMP_BYTES = 1000, POOL_BYTES = 16384 };

static void *lumps[64];
static zone_policy policy;

static zone_heap *start_with(uint32_t habits, size_t pool_count)
{
    fixture_reset();
    for (size_t i = 0; i < pool_count; i++) {
        fixture_add_pool(POOL_BYTES, 0);
    }
    memset(lumps, 0, sizeof lumps);
    policy = (zone_policy){.habits = habits};
    fixture.config.policy = &policy;
    return fixture_start();
}

static void retag(zone_heap *heap, void *block, int tag)
{
    assert_int_equal(zone_change_tag(heap, block, tag), ZONE_OK);
}

static void end_frames(zone_heap *heap, int count)
{
    while (count-- > 0) {
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    assert_sound(heap);
}

/* Whether a pinned block takes the lowest place from cache that cannot move. */
static bool purges_for_the_lowest_place(uint32_t habits)
{
    const zone_request fixed = {.size = LUMP_BYTES,
                                .tag = ZONE_TAG_STATIC,
                                .owner = &lumps[0],
                                .placement = ZONE_PLACE_FIXED};
    zone_heap *heap = start_with(habits, 1);
    void *const lowest = zone_alloc_request(heap, &fixed);
    retag(heap, lowest, ZONE_TAG_CACHE);
    end_frames(heap, 3);
    void *const block = zone_alloc(heap, 500, ZONE_TAG_LEVEL, NULL);
    assert_non_null(block);
    assert_int_equal(block == lowest, lumps[0] == NULL);
    return block == lowest;
}

TEST(packing_lets_a_pinned_block_purge_for_the_lowest_place)
{
    assert_false(purges_for_the_lowest_place(0));
    assert_true(purges_for_the_lowest_place(ZONE_PACK_PINNED));
}

/* Where a new lump goes when idle cache fills the fast pool. */
static size_t pool_of_a_new_lump(uint32_t habits)
{
    void *lump = NULL;
    zone_heap *heap = start_with(habits, 2);
    for (uint32_t i = 0; zone_get_stats(heap, 0).largest_free > LUMP_BYTES + MAX_OVERHEAD; i++) {
        look_up(heap, &lumps[i], LUMP_BYTES, i);
    }
    end_frames(heap, 5);
    look_up(heap, &lump, 2 * (size_t)LUMP_BYTES, 0);
    assert_sound(heap);
    return pool_of(lump, LUMP_BYTES);
}

TEST(eager_promotion_loads_cache_into_the_fastest_tier)
{
    assert_int_equal(pool_of_a_new_lump(0), 1);
    assert_int_equal(pool_of_a_new_lump(ZONE_PROMOTE_EAGERLY), 0);
}

/* Leaves lump 0 in the slow pool with this tag, and the fast pool empty. */
static zone_heap *start_with_a_slow_lump(uint32_t habits, int tag)
{
    zone_heap *heap = start_with(habits, 2);
    void *filler = occupy_pool(heap, 0);
    assert_int_equal(pool_of(zone_alloc(heap, LUMP_BYTES, tag, &lumps[0]), LUMP_BYTES), 1);
    zone_free(heap, filler);
    return heap;
}

static size_t pool_after_one_use(uint32_t habits)
{
    zone_heap *heap = start_with_a_slow_lump(habits, ZONE_TAG_CACHE);
    end_frames(heap, 10);
    retag(heap, lumps[0], ZONE_TAG_CACHE);
    end_frames(heap, 1);
    return pool_of(lumps[0], LUMP_BYTES);
}

TEST(eager_promotion_follows_a_single_use)
{
    assert_int_equal(pool_after_one_use(0), 1);
    assert_int_equal(pool_after_one_use(ZONE_PROMOTE_EAGERLY), 0);
}

TEST(eager_promotion_needs_no_upkeep_and_spares_the_block_last_looked_up)
{
    void *other = NULL;
    zone_heap *heap = start_with(ZONE_PROMOTE_EAGERLY | ZONE_SILENT_USES, 2);
    void *filler = occupy_pool(heap, 0);
    look_up(heap, &lumps[0], LUMP_BYTES, 0);
    look_up(heap, &lumps[1], LUMP_BYTES, 1);
    void *const released = zone_alloc(heap, LUMP_BYTES, ZONE_TAG_STATIC, &other);
    zone_free(heap, filler);

    retag(heap, lumps[0], ZONE_TAG_CACHE);
    retag(heap, released, ZONE_TAG_CACHE);
    assert_non_null(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL));
    assert_int_equal(pool_of(lumps[0], LUMP_BYTES), 0);
    assert_ptr_equal(other, released);
}

static bool stays_in_a_slow_tier(uint32_t habits, bool looked_up)
{
    zone_heap *heap = start_with_a_slow_lump(habits, ZONE_TAG_STATIC);
    retag(heap, lumps[0], ZONE_TAG_CACHE);
    if (looked_up) {
        retag(heap, lumps[0], ZONE_TAG_CACHE);
    }
    end_frames(heap, 50);
    return lumps[0] != NULL;
}

TEST(cache_with_silent_uses_is_not_kept_in_a_slow_tier)
{
    assert_true(stays_in_a_slow_tier(0, false));
    assert_false(stays_in_a_slow_tier(ZONE_SILENT_USES, false));
    assert_true(stays_in_a_slow_tier(ZONE_SILENT_USES, true));
}

/* Whether a lump that was released long ago outlasts one that was loaded half as long ago. */
static bool released_lump_outlasts_a_younger(uint32_t habits)
{
    zone_heap *heap = start_with(habits, 1);
    retag(heap, zone_alloc(heap, 6000, ZONE_TAG_STATIC, &lumps[0]), ZONE_TAG_CACHE);
    assert_non_null(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL));
    end_frames(heap, 100);
    look_up(heap, &lumps[1], 6000, 1);
    end_frames(heap, 100);
    look_up(heap, &lumps[2], 6000, 2);
    assert_int_equal(fixture.purges, 1);
    return lumps[0] != NULL;
}

TEST(cache_with_silent_uses_ages_slowly)
{
    assert_false(released_lump_outlasts_a_younger(0));
    assert_true(released_lump_outlasts_a_younger(ZONE_SILENT_USES));
}

static bool stays_once_released(uint32_t habits, bool has_purged, int frames_pinned)
{
    zone_heap *heap = start_with(habits, 1);
    for (uint32_t i = 0; has_purged && fixture.purges == 0; i++) {
        look_up(heap, &lumps[i], LUMP_BYTES, i);
    }
    zone_free_tags(heap, 1, ZONE_TAG_MAX);
    assert_non_null(zone_alloc(heap, LUMP_BYTES, ZONE_TAG_STATIC, &lumps[0]));
    end_frames(heap, frames_pinned);
    retag(heap, lumps[0], ZONE_TAG_CACHE);
    end_frames(heap, 50);
    return lumps[0] != NULL;
}

TEST(what_will_be_pinned_again_is_purged_on_release_once_memory_is_tight)
{
    assert_false(stays_once_released(ZONE_PINS_AGAIN, true, 50));
    assert_true(stays_once_released(0, true, 50));
    assert_true(stays_once_released(ZONE_PINS_AGAIN, false, 50));
    assert_true(stays_once_released(ZONE_PINS_AGAIN, true, 0));
}

/* Whether a freed level block is reused in a heap whose only other room is cache. */
static bool freed_block_is_reused(uint32_t habits)
{
    zone_heap *heap = start_with(habits, 1);
    void *const corpse = zone_alloc(heap, 400, ZONE_TAG_LEVEL, NULL);
    assert_non_null(zone_alloc(heap, 400, ZONE_TAG_LEVEL, NULL));
    fill_heap(heap, 300, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps));
    zone_free(heap, corpse);
    void *const block = zone_alloc(heap, 400, ZONE_TAG_LEVEL, NULL);
    assert_non_null(block);
    assert_int_equal(block == corpse, fixture.purges == 0);

    /* It is still given up rather than a request fail. */
    while (zone_alloc(heap, 400, ZONE_TAG_LEVEL, NULL)) {
    }
    assert_true(zone_get_stats(heap, 0).largest_possible < 400);
    return block == corpse;
}

TEST(freed_level_blocks_that_are_still_read_outlast_cache)
{
    assert_true(freed_block_is_reused(0));
    assert_false(freed_block_is_reused(ZONE_READS_FREED));
}

static size_t bytes_for_small_blocks(uint32_t habits, bool owned)
{
    zone_heap *heap = start_with(habits, 1);
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        const size_t size = (8 + i % 2) * sizeof(zone_word);
        assert_non_null(zone_alloc(heap, size, ZONE_TAG_STATIC, owned ? &lumps[i] : NULL));
    }
    return zone_get_stats(heap, 0).pinned_bytes;
}

TEST(checking_pointers_costs_small_owned_blocks_a_word)
{
    assert_int_equal(bytes_for_small_blocks(ZONE_CHECK_POINTERS, true),
                     bytes_for_small_blocks(0, true) + COUNT_OF(lumps) * sizeof(zone_word));
    assert_int_equal(bytes_for_small_blocks(ZONE_CHECK_POINTERS, false),
                     bytes_for_small_blocks(0, false));
}

TEST(a_block_that_gained_its_owner_late_keeps_its_size_in_a_full_heap)
{
    for (size_t size = 0; size < 70; size++) {
        zone_heap *heap = start_with(ZONE_CHECK_POINTERS, 1);
        void *block = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
        assert_non_null(zone_alloc(heap, zone_get_stats(heap, 0).largest_free, 1, NULL));
        assert_int_equal(zone_change_owner(heap, block, &lumps[0]), ZONE_OK);
        assert_ptr_equal(zone_realloc(heap, block, size), block);
    }
}

TEST(checking_pointers_refuses_every_pointer_into_noise)
{
    enum { NOISE_BYTES = 8000 };
    zone_heap *heap = start_with(ZONE_CHECK_POINTERS, 1);
    look_up(heap, &lumps[0], 24, 0);
    look_up(heap, &lumps[1], NOISE_BYTES, 1);
    for (size_t offset = ZONE_ALIGNMENT; offset < NOISE_BYTES; offset += ZONE_ALIGNMENT) {
        void *inside = (char *)lumps[1] + offset;
        assert_int_not_equal(zone_change_tag(heap, inside, ZONE_TAG_CACHE), ZONE_OK);
        assert_int_not_equal(zone_free_checked(heap, inside), ZONE_OK);
    }
    assert_pattern(lumps[1], NOISE_BYTES, 1);
    assert_sound(heap);
}

static unsigned half_for_level_blocks(const zone_request *request)
{
    return request->tag == ZONE_TAG_LEVEL ? ZONE_WHOLE_SHARE / 2 : ZONE_WHOLE_SHARE;
}

/* The bytes of the fast pool that blocks take, in a heap with a little cache. */
static size_t pinned_in_fast_pool(int tag, size_t count, const zone_hint *hint)
{
    fixture_reset();
    fixture_add_pool(POOL_BYTES, 0);
    fixture_add_pool(POOL_BYTES, 0);
    policy = (zone_policy){.share = half_for_level_blocks};
    fixture.config.policy = &policy;
    fixture.config.hints = hint;
    fixture.config.hint_count = hint != NULL;
    zone_heap *heap = fixture_start();
    assert_non_null(zone_alloc(heap, 100, ZONE_TAG_CACHE, &lumps[0]));
    assert_int_equal(fill_heap(heap, LUMP_BYTES, tag, NULL, count), count);
    return zone_get_stats(heap, 0).pinned_bytes;
}

TEST(a_share_keeps_fast_memory_for_cache_while_a_slower_tier_has_room)
{
    static const zone_hint hot = {.tag = ZONE_TAG_LEVEL, .heat = ZONE_HEAT_HOT};
    assert_in_range(pinned_in_fast_pool(ZONE_TAG_LEVEL, 12, NULL), 6000, POOL_BYTES / 2);
    assert_in_range(pinned_in_fast_pool(ZONE_TAG_STATIC, 12, NULL), 12000, POOL_BYTES);
    assert_in_range(pinned_in_fast_pool(ZONE_TAG_LEVEL, 27, NULL), 12000, POOL_BYTES);
    assert_in_range(pinned_in_fast_pool(ZONE_TAG_LEVEL, 12, &hot), 12000, POOL_BYTES);
}

TEST(a_late_owner_does_not_weaken_the_checking_of_pointers)
{
    enum { NOISE_BYTES = 8000 };
    zone_heap *heap = start_with(ZONE_CHECK_POINTERS, 1);
    void *small = zone_alloc(heap, 40, ZONE_TAG_STATIC, NULL);
    assert_int_equal(zone_change_owner(heap, small, &lumps[0]), ZONE_OK);
    look_up(heap, &lumps[1], NOISE_BYTES, 1);
    for (size_t offset = ZONE_ALIGNMENT; offset < NOISE_BYTES; offset += ZONE_ALIGNMENT) {
        assert_int_not_equal(zone_free_checked(heap, (char *)lumps[1] + offset), ZONE_OK);
    }
    look_up(heap, &lumps[2], 100, 2);
#if !defined(ZONE_DEBUG) && !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
    assert_true(zone_use_again(heap, lumps[2], ZONE_TAG_CACHE));
#endif
    assert_int_equal(zone_free_checked(heap, small), ZONE_OK);
    assert_sound(heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_lets_a_pinned_block_purge_for_the_lowest_place),
        cmocka_unit_test(eager_promotion_loads_cache_into_the_fastest_tier),
        cmocka_unit_test(eager_promotion_follows_a_single_use),
        cmocka_unit_test(eager_promotion_needs_no_upkeep_and_spares_the_block_last_looked_up),
        cmocka_unit_test(cache_with_silent_uses_is_not_kept_in_a_slow_tier),
        cmocka_unit_test(cache_with_silent_uses_ages_slowly),
        cmocka_unit_test(what_will_be_pinned_again_is_purged_on_release_once_memory_is_tight),
        cmocka_unit_test(freed_level_blocks_that_are_still_read_outlast_cache),
        cmocka_unit_test(checking_pointers_costs_small_owned_blocks_a_word),
        cmocka_unit_test(a_block_that_gained_its_owner_late_keeps_its_size_in_a_full_heap),
        cmocka_unit_test(checking_pointers_refuses_every_pointer_into_noise),
        cmocka_unit_test(a_share_keeps_fast_memory_for_cache_while_a_slower_tier_has_room),
        cmocka_unit_test(a_late_owner_does_not_weaken_the_checking_of_pointers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
