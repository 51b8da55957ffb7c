#include "doom/classic/classic.h"
#include "testing.h"

enum { POOL_BYTES = 1032, HEADER = CLASSIC_HEADER_BYTES, FIRST = CLASSIC_CONTROL_BYTES };
enum { STATIC = ZONE_TAG_STATIC, LEVEL = ZONE_TAG_LEVEL, CACHE = ZONE_TAG_CACHE };

static uint32_t memory[2][POOL_BYTES / 4];
static const zone_pool_config pools[] = {{.base = memory[0], .size = POOL_BYTES},
                                         {.base = memory[1], .size = POOL_BYTES}};
static zone_config heap;
static size_t purges;

static void count_purge(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context;
    assert_null(to);
    assert_null(*from->owner);
    purges++;
}

static void start(size_t pool_count)
{
    heap = (zone_config){.pools = pools, .pool_count = pool_count, .on_evict = count_purge};
    purges = 0;
    classic_init(&heap);
}

static void *take(size_t span, int tag, void **owner)
{
    return classic_alloc(&heap, span - HEADER, tag, owner);
}

static zone_block_info info(void *payload)
{
    assert_non_null(payload);
    return classic_block_info(&heap, payload);
}

TEST(blocks_have_the_stock_32_bit_layout)
{
    start(1);
    const zone_block_info first = info(classic_alloc(&heap, 5, STATIC, NULL));
    assert_int_equal(first.offset, 32);
    assert_int_equal(first.span, 24 + 8);
    assert_ptr_equal(first.payload, (char *)memory[0] + 32 + 24);
    assert_int_equal(info(classic_alloc(&heap, 0, STATIC, NULL)).offset, 64);
}

TEST(only_a_remainder_above_64_bytes_is_split_off)
{
    start(1);
    assert_int_equal(info(take(1000 - 64, STATIC, NULL)).span, 1000);
    start(1);
    assert_int_equal(info(take(1000 - 68, STATIC, NULL)).span, 1000 - 68);
}

TEST(the_rover_passes_over_an_earlier_hole)
{
    start(1);
    void *early = take(200, STATIC, NULL);
    take(200, STATIC, NULL);
    classic_free(&heap, early);
    assert_int_equal(info(take(100, STATIC, NULL)).offset, FIRST + 400);
}

TEST(cache_in_the_way_is_purged_although_free_space_lies_beyond)
{
    void *owner;
    start(1);
    take(200, CACHE, &owner);
    take(100, STATIC, NULL);
    void *middle = take(400, STATIC, NULL);
    take(300, STATIC, NULL);
    classic_free(&heap, middle);
    assert_int_equal(info(take(300, STATIC, NULL)).offset, FIRST + 300);
    assert_null(owner);
}

TEST(a_lap_never_purges_the_block_just_before_its_start)
{
    void *owner;
    start(1);
    take(700, CACHE, &owner);
    assert_null(take(500, STATIC, NULL));
    assert_non_null(owner);
    assert_int_equal(classic_failure_cause(&heap, 500 - HEADER), ZONE_FRAGMENTED);
}

TEST(the_next_pool_is_tried_only_after_a_lap_has_purged_the_first)
{
    void *owners[2];
    start(2);
    take(200, CACHE, &owners[0]);
    take(200, STATIC, NULL);
    take(200, CACHE, &owners[1]);
    take(200, STATIC, NULL);
    assert_int_equal(info(take(500, STATIC, NULL)).pool, 1);
    assert_int_equal(purges, 2);
    assert_int_equal(info(take(100, STATIC, NULL)).pool, 0);
}

TEST(freeing_by_tag_covers_every_pool_and_merges)
{
    start(2);
    for (int i = 0; i < 10; i++) {
        assert_non_null(take(200, LEVEL, NULL));
    }
    assert_int_equal(classic_failure_cause(&heap, 4), ZONE_FULL);
    classic_free_tags(&heap, LEVEL, LEVEL + 1);
    assert_int_equal(classic_get_stats(&heap, 0).largest_free, 1000 - HEADER);
    assert_int_equal(classic_get_stats(&heap, 1).largest_free, 1000 - HEADER);
}

TEST(a_size_that_would_wrap_is_refused)
{
    start(1);
    assert_null(classic_alloc(&heap, UINT32_MAX - 3, STATIC, NULL));
    assert_int_equal(classic_failure_cause(&heap, UINT32_MAX - 3), ZONE_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_have_the_stock_32_bit_layout),
        cmocka_unit_test(only_a_remainder_above_64_bytes_is_split_off),
        cmocka_unit_test(the_rover_passes_over_an_earlier_hole),
        cmocka_unit_test(cache_in_the_way_is_purged_although_free_space_lies_beyond),
        cmocka_unit_test(a_lap_never_purges_the_block_just_before_its_start),
        cmocka_unit_test(the_next_pool_is_tried_only_after_a_lap_has_purged_the_first),
        cmocka_unit_test(freeing_by_tag_covers_every_pool_and_merges),
        cmocka_unit_test(a_size_that_would_wrap_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
