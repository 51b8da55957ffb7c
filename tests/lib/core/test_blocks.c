/* Allocating, resizing, freeing and relabelling single blocks. */
#include "fixture.h"

TEST(a_block_has_its_size_tag_and_owner)
{
    zone_heap *heap = fixture_heap(2, 16384);
    void *owners[ZONE_TAG_MAX + 1];
    for (int tag = 1; tag <= ZONE_TAG_MAX; tag++) {
        const size_t size = 37 * (size_t)tag;
        void *block = zone_alloc(heap, size, tag, &owners[tag]);
        const zone_block_info info = info_of(heap, block);
        assert_ptr_equal(owners[tag], block);
        assert_ptr_equal(info.payload, block);
        assert_ptr_equal(info.owner, &owners[tag]);
        assert_int_equal(info.tag, tag);
        assert_in_range(info.size, size, info.span - 1);
        assert_int_equal(info.pool, pool_of(block, info.size));
        const size_t offset = (uintptr_t)block - (uintptr_t)fixture.pools[info.pool].base;
        assert_in_range(offset, info.offset, info.offset + info.span - info.size);
        write_pattern(block, info.size, 1);
    }
    assert_sound(heap);
}

TEST(empty_blocks_are_distinct)
{
    zone_heap *heap = fixture_heap(1, 4096);
    void *first = zone_alloc(heap, 0, ZONE_TAG_STATIC, NULL);
    void *second = zone_alloc(heap, 0, ZONE_TAG_STATIC, NULL);
    assert_non_null(first);
    assert_non_null(second);
    assert_ptr_not_equal(first, second);
    zone_free(heap, first);
    zone_free(heap, second);
    assert_sound(heap);
}

TEST(bad_requests_are_refused_with_their_cause)
{
    static void *owner;
    static const struct {
        zone_request request;
        zone_status status;
    } cases[] = {
        {{.size = 8, .tag = 0}, ZONE_BAD_TAG},
        {{.size = 8, .tag = -1, .owner = &owner}, ZONE_BAD_TAG},
        {{.size = 8, .tag = ZONE_TAG_MAX + 1, .owner = &owner}, ZONE_BAD_TAG},
        {{.size = 8, .tag = ZONE_TAG_PURGE_LEVEL}, ZONE_NEEDS_OWNER},
        {{.size = 8192, .tag = 1, .owner = &owner}, ZONE_TOO_LARGE},
        {{.size = 8, .tag = 1, .alignment = 3}, ZONE_BAD_ALIGNMENT},
        {{.size = 8, .tag = 1, .alignment = 48}, ZONE_BAD_ALIGNMENT},
        {{.size = 8, .tag = 1, .alignment = SIZE_MAX / 2 + 1}, ZONE_TOO_LARGE},
        {{.size = 8, .tag = 1, .caps = ZONE_CAP_EXEC}, ZONE_NO_POOL},
        {{.size = 8, .tag = 1, .placement = ZONE_PLACE_REQUIRE, .pool = 2}, ZONE_NO_POOL},
    };
    zone_heap *heap = fixture_heap(2, 8192);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const zone_request *request = &cases[i].request;
        assert_null(zone_alloc_request(heap, request));
        assert_error(heap, cases[i].status);
        if (!request->alignment && !request->caps && !request->placement) {
            assert_null(zone_alloc(heap, request->size, request->tag, request->owner));
            assert_error(heap, cases[i].status);
        }
        assert_null(owner);
    }
    assert_int_equal(zone_get_stats(heap, ZONE_ALL_POOLS).pinned_blocks, 0);
    assert_sound(heap);
}

TEST(aligned_blocks_are_aligned_and_give_their_padding_back)
{
    fixture_reset();
    fixture_add_pool(40000, 5);
    zone_heap *heap = fixture_start();
    const zone_stats empty = zone_get_stats(heap, 0);
    void *blocks[13];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        const size_t alignment = (size_t)1 << i;
        void *block = zone_alloc_aligned(heap, alignment, 50, 1 + (int)i, &blocks[i]);
        assert_non_null(block);
        assert_ptr_equal(blocks[i], block);
        assert_int_equal((uintptr_t)block % alignment, 0);
        assert_true(info_of(heap, block).span < 200);
        assert_sound(heap);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        zone_free(heap, blocks[i]);
    }
    assert_int_equal(zone_get_stats(heap, 0).largest_possible, empty.largest_possible);
}

TEST(free_clears_the_owner_and_ignores_null)
{
    zone_heap *heap = fixture_heap(1, 4096);
    void *owner = NULL;
    for (int tag = 1; tag <= ZONE_TAG_MAX; tag++) {
        zone_free(heap, zone_alloc(heap, 100, tag, &owner));
        assert_null(owner);
    }
    zone_free(heap, NULL);
    assert_int_equal(fixture.errors + fixture.purges, 0);
    assert_sound(heap);
}

TEST(a_checked_free_returns_what_it_reports)
{
    static uint64_t foreign[8] __attribute__((aligned(16)));
    void *owner = NULL;
    zone_heap *heap = fixture_heap(1, 4096);
    for (int tag = 1; tag <= ZONE_TAG_MAX; tag++) {
        assert_int_equal(zone_free_checked(heap, NULL), ZONE_BAD_POINTER);
        assert_error(heap, ZONE_BAD_POINTER);
        assert_int_equal(zone_free_checked(heap, &foreign[4]), ZONE_BAD_POINTER);
        assert_error(heap, ZONE_BAD_POINTER);
        void *block = zone_alloc(heap, 100, tag, &owner);
        assert_int_equal(zone_free_checked(heap, block), ZONE_OK);
        assert_null(owner);
        assert_int_equal(zone_free_checked(heap, block), ZONE_DOUBLE_FREE);
        assert_error(heap, ZONE_DOUBLE_FREE);
    }
    assert_sound(heap);
}

TEST(freed_neighbours_merge_in_any_order)
{
    static const size_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                       {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE};
    for (size_t i = 0; i < COUNT_OF(orders) * COUNT_OF(tags); i++) {
        zone_heap *heap = fixture_heap(1, 8192);
        const size_t whole = zone_get_stats(heap, 0).largest_free;
        void *blocks[3];
        assert_int_equal(fill_heap(heap, 100, tags[i % 3], blocks, 3), 3);
        for (size_t k = 0; k < 3; k++) {
            zone_free(heap, blocks[orders[i / 3][k]]);
            assert_sound(heap);
        }
        assert_non_null(zone_alloc(heap, whole, ZONE_TAG_STATIC, NULL));
    }
}

TEST(many_freed_blocks_of_one_size_serve_any_other)
{
    static void *blocks[200];
    zone_heap *heap = fixture_heap(1, 32768);
    const size_t whole = zone_get_stats(heap, 0).largest_free;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = zone_alloc(heap, 40, ZONE_TAG_STATIC, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        zone_free(heap, blocks[i]);
    }
    assert_sound(heap);
    assert_non_null(zone_alloc(heap, whole, ZONE_TAG_LEVEL, NULL));
}

TEST(free_tags_frees_just_its_range)
{
    static const int ranges[][2] = {{5, 6}, {1, 1}, {7, 15}, {6, 5}, {-3, 2}, {9, 1000}, {0, 0}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        zone_heap *heap = fixture_heap(2, 8192);
        void *owners[ZONE_TAG_MAX + 1];
        for (int tag = 1; tag <= ZONE_TAG_MAX; tag++) {
            assert_non_null(zone_alloc(heap, 600, tag, &owners[tag]));
        }
        zone_free_tags(heap, ranges[i][0], ranges[i][1]);
        for (int tag = 1; tag <= ZONE_TAG_MAX; tag++) {
            assert_int_equal(owners[tag] == NULL, tag >= ranges[i][0] && tag <= ranges[i][1]);
        }
        assert_sound(heap);
    }
}

TEST(realloc_keeps_contents_tag_and_owner)
{
    static const size_t sizes[] = {100, 101, 3000, 40, 0, 700, 5000, 4999};
    static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE};
    for (size_t t = 0; t < COUNT_OF(tags); t++) {
        zone_heap *heap = fixture_heap(2, 16384);
        void *owner = NULL;
        size_t size = 0;
        assert_non_null(zone_alloc(heap, size, tags[t], &owner));
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            void *block = zone_realloc(heap, owner, sizes[i]);
            assert_non_null(block);
            assert_ptr_equal(owner, block);
            assert_pattern(block, size < sizes[i] ? size : sizes[i], 7);
            assert_int_equal(info_of(heap, block).tag, tags[t]);
            size = sizes[i];
            write_pattern(block, size, 7);
            assert_non_null(zone_alloc(heap, 24, ZONE_TAG_STATIC, NULL));
            assert_sound(heap);
        }
    }
}

TEST(realloc_of_null_allocates_a_static_block)
{
    zone_heap *heap = fixture_heap(1, 4096);
    const zone_block_info info = info_of(heap, zone_realloc(heap, NULL, 60));
    assert_int_equal(info.tag, ZONE_TAG_STATIC);
    assert_null(info.owner);
    assert_true(info.size >= 60);
}

TEST(shrinking_gives_memory_back_even_in_a_full_heap)
{
    zone_heap *heap = fixture_heap(1, 8192);
    void *block = zone_alloc(heap, zone_get_stats(heap, 0).largest_free, ZONE_TAG_STATIC, NULL);
    assert_non_null(zone_realloc(heap, block, 100));
    assert_non_null(zone_alloc(heap, 4000, ZONE_TAG_STATIC, NULL));
    assert_sound(heap);
}

TEST(a_failed_realloc_leaves_the_block)
{
    static const size_t sizes[] = {7000, 9000, SIZE_MAX};
    static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_CACHE};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(tags); i++) {
        zone_heap *heap = fixture_heap(1, 8192);
        void *owner = NULL;
        void *block = zone_alloc(heap, 500, tags[i % 2], &owner);
        write_pattern(block, 500, 3);
        assert_non_null(zone_alloc(heap, 2000, ZONE_TAG_STATIC, NULL));
        assert_null(zone_realloc(heap, block, sizes[i / 2]));
        assert_int_equal(zone_last_error(heap).size, sizes[i / 2]);
        assert_ptr_equal(owner, block);
        assert_int_equal(info_of(heap, block).tag, tags[i % 2]);
        assert_pattern(block, 500, 3);
        assert_sound(heap);
    }
}

TEST(change_tag_moves_nothing)
{
    zone_heap *heap = fixture_heap(2, 4096);
    void *owner = NULL;
    void *block = zone_alloc(heap, 100, ZONE_TAG_STATIC, &owner);
    write_pattern(block, 100, 1);
    for (int from = 1; from <= ZONE_TAG_MAX; from++) {
        for (int to = 1; to <= ZONE_TAG_MAX; to++) {
            assert_int_equal(zone_change_tag(heap, block, from), ZONE_OK);
            assert_int_equal(zone_change_tag(heap, block, to), ZONE_OK);
            assert_int_equal(info_of(heap, block).tag, to);
            assert_ptr_equal(owner, block);
            assert_sound(heap);
        }
    }
    assert_pattern(block, 100, 1);
}

TEST(change_tag_refuses_bad_tags_and_ownerless_cache)
{
    zone_heap *heap = fixture_heap(1, 4096);
    void *block = zone_alloc(heap, 100, ZONE_TAG_LEVEL, NULL);
    assert_int_equal(zone_change_tag(heap, block, 0), ZONE_BAD_TAG);
    assert_int_equal(zone_change_tag(heap, block, -1), ZONE_BAD_TAG);
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_MAX + 1), ZONE_BAD_TAG);
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_CACHE), ZONE_NEEDS_OWNER);
    assert_error(heap, ZONE_NEEDS_OWNER);
    assert_ptr_equal(zone_last_error(heap).block, block);
    assert_int_equal(info_of(heap, block).tag, ZONE_TAG_LEVEL);
}

TEST(null_is_not_a_block)
{
    zone_block_info info;
    zone_heap *heap = fixture_heap(1, 4096);
    assert_int_equal(zone_change_tag(heap, NULL, ZONE_TAG_STATIC), ZONE_BAD_POINTER);
    assert_int_equal(zone_change_owner(heap, NULL, NULL), ZONE_BAD_POINTER);
    assert_false(zone_block_get_info(heap, NULL, &info));
}

TEST(change_owner_leaves_the_old_owner_alone)
{
    zone_heap *heap = fixture_heap(1, 4096);
    void *old = NULL;
    void *new = NULL;
    void *block = zone_alloc(heap, 100, ZONE_TAG_CACHE, &old);
    assert_int_equal(zone_change_owner(heap, block, &new), ZONE_OK);
    assert_ptr_equal(new, block);
    zone_free(heap, block);
    assert_null(new);
    assert_ptr_equal(old, block);
}

TEST(only_a_pinned_block_may_lose_its_owner)
{
    zone_heap *heap = fixture_heap(1, 4096);
    void *owner = NULL;
    void *block = zone_alloc(heap, 100, ZONE_TAG_CACHE, &owner);
    assert_int_equal(zone_change_owner(heap, block, NULL), ZONE_NEEDS_OWNER);
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_MAX + 1), ZONE_BAD_TAG);
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_STATIC), ZONE_OK);
    assert_int_equal(zone_change_owner(heap, block, NULL), ZONE_OK);
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_CACHE), ZONE_NEEDS_OWNER);
    zone_free(heap, block);
    assert_ptr_equal(owner, block);
}

TEST(a_block_of_any_size_can_gain_an_owner_and_become_cache)
{
    for (size_t size = 0; size < 70; size++) {
        zone_heap *heap = fixture_heap(1, 4096);
        const size_t whole = zone_get_stats(heap, 0).largest_free;
        void *owner = NULL;
        void *block = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
        void *neighbour = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
        write_pattern(block, size, 1);
        assert_int_equal(zone_change_owner(heap, block, &owner), ZONE_OK);
        assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_CACHE), ZONE_OK);
        assert_ptr_equal(owner, block);
        assert_pattern(block, size, 1);
        zone_free(heap, neighbour);
        assert_non_null(zone_alloc(heap, whole, ZONE_TAG_STATIC, NULL));
        assert_null(owner);
        assert_sound(heap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_has_its_size_tag_and_owner),
        cmocka_unit_test(empty_blocks_are_distinct),
        cmocka_unit_test(bad_requests_are_refused_with_their_cause),
        cmocka_unit_test(aligned_blocks_are_aligned_and_give_their_padding_back),
        cmocka_unit_test(free_clears_the_owner_and_ignores_null),
        cmocka_unit_test(a_checked_free_returns_what_it_reports),
        cmocka_unit_test(freed_neighbours_merge_in_any_order),
        cmocka_unit_test(many_freed_blocks_of_one_size_serve_any_other),
        cmocka_unit_test(free_tags_frees_just_its_range),
        cmocka_unit_test(realloc_keeps_contents_tag_and_owner),
        cmocka_unit_test(realloc_of_null_allocates_a_static_block),
        cmocka_unit_test(shrinking_gives_memory_back_even_in_a_full_heap),
        cmocka_unit_test(a_failed_realloc_leaves_the_block),
        cmocka_unit_test(change_tag_moves_nothing),
        cmocka_unit_test(change_tag_refuses_bad_tags_and_ownerless_cache),
        cmocka_unit_test(null_is_not_a_block),
        cmocka_unit_test(change_owner_leaves_the_old_owner_alone),
        cmocka_unit_test(only_a_pinned_block_may_lose_its_owner),
        cmocka_unit_test(a_block_of_any_size_can_gain_an_owner_and_become_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
