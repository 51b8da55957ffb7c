/* Walking, totals, status texts and locking. */
#include "fixture.h"

#include <string.h>

typedef struct visits {
    size_t count;
    size_t limit;
    size_t pools_seen; /* a bit for each */
} visits;

static bool visit(void *context, const zone_block_info *block)
{
    visits *seen = context;
    seen->pools_seen |= (size_t)1 << block->pool;
    return ++seen->count < seen->limit;
}

TEST(walk_visits_free_blocks_of_every_pool)
{
    visits seen = {.limit = SIZE_MAX};
    zone_walk(fixture_heap(3, 4096), visit, &seen);
    assert_int_equal(seen.pools_seen, 7);
}

TEST(walk_stops_when_told_to)
{
    zone_heap *heap = fixture_heap(3, 4096);
    const size_t count = fill_heap(heap, 500, ZONE_TAG_STATIC, NULL, SIZE_MAX);
    for (size_t limit = 1; limit <= count; limit++) {
        visits seen = {.limit = limit};
        zone_walk(heap, visit, &seen);
        assert_int_equal(seen.count, limit);
    }
}

TEST(the_totals_of_the_pools_add_up)
{
    void *lumps[5];
    zone_heap *heap = fixture_heap(3, 8192);
    fill_heap(heap, 1500, ZONE_TAG_LEVEL, NULL, 7);
    fill_heap(heap, 900, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps));
    const zone_stats all = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_int_equal(all.pinned_blocks, 7);
    assert_int_equal(all.cached_blocks, 5);
    assert_in_range(all.pinned_bytes, 7 * 1500, 7 * 1600);
    assert_in_range(all.cached_bytes, 5 * 900, 5 * 1000);

    zone_stats sum = {0};
    for (size_t pool = 0; pool < 3; pool++) {
        const zone_stats one = zone_get_stats(heap, pool);
        assert_int_equal(one.size, 8192);
        assert_int_equal(one.pinned_bytes + one.cached_bytes + one.free_bytes + one.control_bytes,
                         8192);
        assert_in_range(one.largest_possible, one.largest_free, all.largest_possible);
        sum.pinned_bytes += one.pinned_bytes;
        sum.cached_bytes += one.cached_bytes;
        sum.free_bytes += one.free_bytes;
    }
    assert_int_equal(sum.pinned_bytes, all.pinned_bytes);
    assert_int_equal(sum.cached_bytes, all.cached_bytes);
    assert_int_equal(sum.free_bytes, all.free_bytes);
    assert_int_equal(zone_get_stats(heap, 3).size, 0);
}

TEST(every_status_has_its_own_text)
{
    for (int status = ZONE_OK; status <= ZONE_CORRUPT + 1; status++) {
        const char *text = zone_status_text((zone_status)status);
        assert_true(strlen(text) > 0);
        for (int other = ZONE_OK; other < status && status <= ZONE_CORRUPT; other++) {
            assert_true(strcmp(text, zone_status_text((zone_status)other)) != 0);
        }
    }
    assert_non_null(strstr(zone_status_text(ZONE_FRAGMENTED), "fragmented"));
}

static bool locked;
static size_t lockings;

static void lock(void *context)
{
    assert_ptr_equal(context, &fixture);
    assert_false(locked);
    locked = true;
    lockings++;
}

static void unlock(void *context)
{
    assert_ptr_equal(context, &fixture);
    assert_true(locked);
    locked = false;
}

static void expect_lock(void *context, const zone_error *error)
{
    (void)context;
    (void)error;
    assert_true(locked);
    fixture.errors++;
}

#define ASSERT_LOCKS_ONCE(call)                                                                    \
    do {                                                                                           \
        lockings = 0;                                                                              \
        (void)(call);                                                                              \
        assert_int_equal(lockings, 1);                                                             \
        assert_false(locked);                                                                      \
    } while (0)

TEST(an_unlock_callback_alone_is_called)
{
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture.config.unlock = unlock;
    zone_heap *heap = fixture_start();
    locked = true;
    assert_non_null(zone_alloc(heap, 10, ZONE_TAG_STATIC, NULL));
    assert_false(locked);
}

TEST(every_call_takes_the_lock_once_and_gives_it_back)
{
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture_add_pool(8192, 0);
    fixture.config.lock = lock;
    fixture.config.unlock = unlock;
    fixture.config.on_error = expect_lock;
    zone_heap *heap = fixture_start();
    const zone_request request = {.size = 10, .tag = ZONE_TAG_LEVEL};
    visits seen = {.limit = 2};
    zone_block_info info;
    void *block = NULL;

    ASSERT_LOCKS_ONCE(zone_alloc(heap, 10, ZONE_TAG_STATIC, &block));
    ASSERT_LOCKS_ONCE(zone_alloc_request(heap, &request));
    ASSERT_LOCKS_ONCE(zone_alloc_aligned(heap, 64, 10, ZONE_TAG_STATIC, NULL));
    ASSERT_LOCKS_ONCE(zone_realloc(heap, NULL, 10));
    ASSERT_LOCKS_ONCE(zone_realloc(heap, block, 1000));
    ASSERT_LOCKS_ONCE(zone_change_tag(heap, block, ZONE_TAG_CACHE));
    ASSERT_LOCKS_ONCE(zone_change_tag(heap, block, ZONE_TAG_CACHE));
    assert_false(zone_use_again(heap, block, ZONE_TAG_CACHE));
    ASSERT_LOCKS_ONCE(zone_change_owner(heap, block, &block));
    ASSERT_LOCKS_ONCE(zone_upkeep(heap, 100));
    ASSERT_LOCKS_ONCE(zone_block_get_info(heap, block, &info));
    ASSERT_LOCKS_ONCE(zone_walk(heap, visit, &seen));
    ASSERT_LOCKS_ONCE(zone_get_stats(heap, ZONE_ALL_POOLS));
    ASSERT_LOCKS_ONCE(zone_check(heap));
    ASSERT_LOCKS_ONCE(zone_add_pool(heap, fixture_late_pool(4096, 0)));
    ASSERT_LOCKS_ONCE(zone_last_error(heap));

    ASSERT_LOCKS_ONCE(zone_alloc(heap, 9000, ZONE_TAG_STATIC, NULL));
    ASSERT_LOCKS_ONCE(zone_alloc(heap, 10, 0, NULL));
    ASSERT_LOCKS_ONCE(zone_alloc_aligned(heap, 3, 10, ZONE_TAG_STATIC, NULL));
    ASSERT_LOCKS_ONCE(zone_realloc(heap, block, SIZE_MAX));
    ASSERT_LOCKS_ONCE(zone_change_tag(heap, block, 0));
    ASSERT_LOCKS_ONCE(zone_change_owner(heap, block, NULL));
    ASSERT_LOCKS_ONCE(zone_block_get_info(heap, &info, &info));
    assert_int_equal(fixture.errors, 7);

    ASSERT_LOCKS_ONCE(zone_free(heap, block));
    block = zone_alloc_request(heap, &request);
    ASSERT_LOCKS_ONCE(zone_free_checked(heap, block));
    ASSERT_LOCKS_ONCE(zone_free_checked(heap, block));
    ASSERT_LOCKS_ONCE(zone_add_pool(heap, &fixture.pools[0]));
    ASSERT_LOCKS_ONCE(zone_free_tags(heap, 1, ZONE_TAG_MAX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_visits_free_blocks_of_every_pool),
        cmocka_unit_test(walk_stops_when_told_to),
        cmocka_unit_test(the_totals_of_the_pools_add_up),
        cmocka_unit_test(every_status_has_its_own_text),
        cmocka_unit_test(an_unlock_callback_alone_is_called),
        cmocka_unit_test(every_call_takes_the_lock_once_and_gives_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
