/* How much of its pools the library reads in one call, and how wide its stores are. */
#include "../core/model.h"
#include "../host/large_arena.h"
#include "hooks.h"

#include <string.h>

enum { FEW = 2500, MANY = 40000, QUICK_READS = 1000, CHURN_READS = 200 };

static void *blocks[MANY];

#define READS_OF(call) (accesses.reads = 0, (void)(call), accesses.reads)

static size_t greater(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* With sixteen times the blocks, work that followed their number would be far beyond this. */
static void assert_bounded(size_t reads_among_few, size_t reads_among_many)
{
    assert_in_range(reads_among_many, 1, 2 * reads_among_few);
}

TEST(a_request_does_not_try_thousands_of_holes_that_are_too_small)
{
    enum { HOLES = 10000 };
    static const int tags[] = {ZONE_TAG_CACHE, ZONE_TAG_STATIC, ZONE_TAG_LEVEL};
    for (size_t i = 0; i < COUNT_OF(tags) * 2; i++) {
        const int holes_tag = i % 2 ? ZONE_TAG_STATIC : ZONE_TAG_CACHE;
        zone_heap *heap = large_heap(8 * MEGABYTE, 0);
        for (size_t k = 0; k < 2 * (size_t)HOLES; k++) {
            assert_non_null(zone_alloc(heap, k % 2 ? 16 : 256, holes_tag, &blocks[k]));
        }
        for (size_t k = 0; k < HOLES; k++) {
            zone_free(heap, blocks[2 * k]);
        }
        for (size_t size = 280; size < 520; size += 20) {
            void **owner = &blocks[2 * (size_t)HOLES + size];
            assert_in_range(READS_OF(zone_alloc(heap, size, tags[i / 2], owner)), 1, QUICK_READS);
            assert_non_null(*owner);
        }
    }
}

/* Fills the pools with `count` small cache blocks, all but the first few of which are idle. */
static zone_heap *heap_of_small_cache(size_t count, size_t pool_count)
{
    const size_t bytes = count * (64 + ZONE_ALIGNMENT);
    zone_heap *heap = pool_count == 1 ? large_heap(bytes, 0) : large_heap(bytes / 4, bytes / 4 * 3);
    for (size_t i = 0; i < count; i++) {
        assert_non_null(zone_alloc(heap, 64, ZONE_TAG_CACHE, &blocks[i]));
    }
    assert_true(fixture.purges > 0);
    zone_upkeep(heap, 0);
    zone_upkeep(heap, 0);
    return heap;
}

static size_t worst_purging_allocation(size_t count, size_t pool_count, bool all_in_use)
{
    static void *newcomers[60];
    size_t worst = 0;
    zone_heap *heap = heap_of_small_cache(count, pool_count);
    for (size_t i = 0; all_in_use && i < count; i++) {
        assert_true(!blocks[i] || zone_change_tag(heap, blocks[i], ZONE_TAG_CACHE) == ZONE_OK);
    }
    for (size_t i = 0; i < COUNT_OF(newcomers); i++) {
        const int tag = i % 3 ? ZONE_TAG_CACHE : ZONE_TAG_STATIC;
        worst = greater(worst, READS_OF(zone_alloc(heap, 50 + 10 * i, tag, &newcomers[i])));
        assert_non_null(newcomers[i]);
    }
    return worst;
}

TEST(the_search_for_cache_to_purge_is_bounded)
{
    for (size_t i = 0; i < 4; i++) {
        /* A search may cover 1,024 blocks of each pool, so each must have more. */
        assert_bounded(worst_purging_allocation(2 * (size_t)FEW, 1 + i % 2, i / 2),
                       worst_purging_allocation(MANY, 1 + i % 2, i / 2));
    }
}

static size_t worst_allocation_past_crumbs(size_t count)
{
    size_t worst = 0;
    zone_heap *heap = crumbled_heap(blocks, count, NULL);
    for (size_t i = 0; i < 20; i++) {
        worst = greater(worst, READS_OF(zone_alloc(heap, 500, ZONE_TAG_LEVEL, NULL)));
    }
    assert_int_equal(fixture.errors + fixture.purges, 0);
    return worst;
}

TEST(the_search_for_a_pinned_place_is_bounded)
{
    assert_bounded(worst_allocation_past_crumbs(FEW), worst_allocation_past_crumbs(MANY));
}

static size_t reads_of_upkeep(size_t count, size_t pool_count)
{
    size_t reads = 0;
    zone_heap *heap = heap_of_small_cache(count, pool_count);
    for (int frame = 0; frame < 50; frame++) {
        for (size_t i = 0; i < 20; i++) {
            look_up(heap, &blocks[count / 20 * i], 64, 0);
        }
        reads += READS_OF(zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES));
    }
    return reads;
}

TEST(upkeep_follows_what_was_used_and_not_the_number_of_blocks)
{
    for (size_t pool_count = 1; pool_count <= 2; pool_count++) {
        assert_bounded(reads_of_upkeep(2 * (size_t)FEW, pool_count),
                       reads_of_upkeep(MANY, pool_count));
    }
}

TEST(upkeep_of_a_frame_that_used_nothing_is_quick)
{
    zone_heap *heap = heap_of_small_cache(MANY, 2);
    for (int frame = 0; frame < 50; frame++) {
        assert_in_range(READS_OF(zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES)), 1, QUICK_READS);
    }
}

TEST(retagging_and_freeing_take_constant_time)
{
    zone_heap *heap = heap_of_small_cache(MANY, 2);
    for (size_t i = 0; i < MANY; i++) {
        void *block = blocks[i * 7 % MANY];
        if (block) {
            const int tag = 1 + (int)(i % ZONE_TAG_MAX);
            assert_in_range(READS_OF(zone_change_tag(heap, block, tag)), 1, QUICK_READS);
            assert_in_range(READS_OF(zone_free(heap, block)), 1, QUICK_READS);
        }
    }
    assert_int_equal(fixture.errors, 0);
}

/* The model gives about half of its pools ZONE_CAP_BYTE_WRITE. */
TEST(a_pool_that_takes_no_bytes_gets_only_words)
{
    model_totals totals = {0};
    accesses = (access_counts){0};
    for (uint32_t run = 0; run < 40; run++) {
        model_start_seeded(1 + run % 8, run);
        for (int step = 0; step < 3000; step++) {
            model_step(false);
        }
        model_finish(&totals);
    }
    assert_true(accesses.stores > 0 && totals.moves > 0);
    assert_int_equal(accesses.byte_stores, 0);
}

TEST(the_records_of_the_heap_and_resized_blocks_get_only_words)
{
    fixture_reset();
    fixture_add_pool(16384, 0);
    fixture_add_pool(16384, 0)->caps = ZONE_CAP_BYTE_WRITE;
    accesses = (access_counts){0};
    zone_heap *heap = fixture_start();
    void *block = zone_alloc(heap, 13, ZONE_TAG_STATIC, NULL);
    zone_free(heap, zone_alloc(heap, 21, ZONE_TAG_STATIC, NULL));
    assert_non_null(zone_alloc(heap, 21, ZONE_TAG_LEVEL, NULL));
    assert_int_equal(pool_of(zone_realloc(heap, block, 1001), 1001), 0);
    assert_null(zone_alloc(heap, 99999, ZONE_TAG_STATIC, NULL));
    assert_true(accesses.stores > 0);
    assert_int_equal(accesses.byte_stores, 0);
}

/* The mean for a free and an allocation, among `live` plain blocks and some cache. */
static size_t reads_of_churn(size_t live, size_t lump_count)
{
    enum { PAIRS = 2000 };
    static void *lumps[600];
    uint32_t random = 1;
    zone_heap *heap = large_heap(4 * MEGABYTE, 0);
    for (size_t i = 0; i < lump_count; i++) {
        assert_non_null(zone_alloc(heap, 8 * KILOBYTE, ZONE_TAG_CACHE, &lumps[i]));
    }
    memset(blocks, 0, sizeof blocks);
    for (size_t left = 4 * live + PAIRS; left != 0; left--) {
        accesses.reads = left == PAIRS ? 0 : accesses.reads;
        void **block = &blocks[next_random(&random) % live];
        const size_t limit = next_random(&random) % 8 ? 120 : 2000;
        zone_free(heap, *block);
        *block = zone_alloc(heap, 8 + next_random(&random) % limit, ZONE_TAG_STATIC, NULL);
        assert_non_null(*block);
    }
    return accesses.reads / PAIRS;
}

TEST(plain_blocks_stay_quick_once_the_heap_has_cache)
{
    for (size_t live = 300; live < 20000; live *= 6) {
        assert_in_range(reads_of_churn(live, 1), 1, CHURN_READS);
        assert_in_range(reads_of_churn(live, 600), 1, CHURN_READS);
    }
}

TEST(a_pinned_block_does_not_walk_thousands_of_holes_once_the_heap_has_cache)
{
    enum { HOLES = 10000 };
    void *lump = NULL;
    zone_heap *heap = large_heap(8 * MEGABYTE, 0);
    for (size_t i = 0; i < HOLES; i++) {
        blocks[i] = zone_alloc(heap, 256, ZONE_TAG_STATIC, NULL);
        assert_non_null(zone_alloc(heap, 8, ZONE_TAG_STATIC, NULL));
    }
    for (size_t i = 0; i < HOLES; i++) {
        zone_free(heap, blocks[i]);
    }
    look_up(heap, &lump, 300, 0);
    for (int i = 0; i < 20; i++) {
        assert_in_range(READS_OF(zone_alloc(heap, 300, ZONE_TAG_STATIC, NULL)), 1, QUICK_READS);
    }
    assert_int_equal(fixture.errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_does_not_try_thousands_of_holes_that_are_too_small),
        cmocka_unit_test(the_search_for_cache_to_purge_is_bounded),
        cmocka_unit_test(the_search_for_a_pinned_place_is_bounded),
        cmocka_unit_test(upkeep_follows_what_was_used_and_not_the_number_of_blocks),
        cmocka_unit_test(upkeep_of_a_frame_that_used_nothing_is_quick),
        cmocka_unit_test(retagging_and_freeing_take_constant_time),
        cmocka_unit_test(a_pool_that_takes_no_bytes_gets_only_words),
        cmocka_unit_test(the_records_of_the_heap_and_resized_blocks_get_only_words),
        cmocka_unit_test(plain_blocks_stay_quick_once_the_heap_has_cache),
        cmocka_unit_test(a_pinned_block_does_not_walk_thousands_of_holes_once_the_heap_has_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
