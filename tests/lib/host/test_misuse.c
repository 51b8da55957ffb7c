/* Wrong calls and stray writes. A debug build must catch more of them than a plain one. */
#include "../core/fixture.h"

#include <string.h>

static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE};

/* Every call that takes a block and looks it up refuses this one. */
static void assert_refused(zone_heap *heap, void *block, zone_status status)
{
    zone_block_info info;
    void *owner = NULL;
    zone_free(heap, block);
    assert_error(heap, status);
    assert_ptr_equal(zone_last_error(heap).block, block);
    assert_null(zone_realloc(heap, block, 10));
    assert_error(heap, status);
    assert_int_equal(zone_change_owner(heap, block, &owner), status);
    assert_null(owner);
    assert_false(zone_block_get_info(heap, block, &info));
    assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_STATIC), status);
    assert_error(heap, status);
}

TEST(a_pointer_from_elsewhere_is_refused)
{
    static uint64_t foreign[8] __attribute__((aligned(16)));
    zone_heap *heap = fixture_heap(2, 8192);
    assert_refused(heap, &foreign[4], ZONE_BAD_POINTER);
    assert_sound(heap);
}

TEST(a_large_block_of_another_heap_is_refused)
{
    fixture_reset();
    const zone_config config = {.pools = fixture_add_pool(8192, 0), .pool_count = 1};
    fixture.config.pools = fixture_add_pool(8192, 0);
    fixture.config.pool_count = 1;
    zone_heap *other = zone_init(&config);
    zone_heap *heap = fixture_start();
    assert_refused(heap, zone_alloc(other, 2000, ZONE_TAG_STATIC, NULL), ZONE_BAD_POINTER);
    assert_int_equal(zone_get_stats(other, 0).pinned_blocks, 1);
    assert_sound(heap);
}

TEST(a_second_free_is_refused)
{
    static const size_t sizes[] = {8, 100, 2000};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(tags) * 4; i++) {
        void *owners[4];
        zone_heap *heap = fixture_heap(1, 32768);
        assert_int_equal(fill_heap(heap, sizes[i % 3], tags[i / 3 % 3], owners, 4), 4);
        void *const block = owners[1];
        /* With neither neighbour free, with one, and with both. */
        zone_free(heap, i / 9 & 1 ? owners[0] : NULL);
        zone_free(heap, i / 9 & 2 ? owners[2] : NULL);
        zone_free(heap, block);
        assert_refused(heap, block, ZONE_DOUBLE_FREE);
        assert_sound(heap);
    }
}

TEST(check_finds_an_overrun_header_in_any_pool)
{
    static const int fills[] = {0x00, 0x41, 0x7E, 0xFF};
    for (size_t i = 0; i < COUNT_OF(fills) * 3 * 2; i++) {
        const zone_request request = {
            .size = 200, .tag = ZONE_TAG_STATIC, .placement = ZONE_PLACE_REQUIRE, .pool = i % 3};
        zone_heap *heap = fixture_heap(3, 8192);
        zone_block_info info;
        assert_true(zone_block_get_info(heap, zone_alloc_request(heap, &request), &info));
        if (i / 3 % 2) {
            assert_non_null(zone_alloc_request(heap, &request));
        }
        memset(info.payload, fills[i / 6], info.span);
        const zone_status status = zone_check(heap);
        assert_true(status == ZONE_CORRUPT || status == ZONE_OVERRUN);
        assert_error(heap, status);
    }
}

#ifdef ZONE_DEBUG
TEST(a_pointer_into_a_block_is_refused)
{
    zone_heap *heap = fixture_heap(1, 8192);
    unsigned char *block = zone_alloc(heap, 200, ZONE_TAG_STATIC, NULL);
    /* A copy of a real header makes it look as much like a block as it can. */
    memcpy(block + 64 - ZONE_ALIGNMENT, block - ZONE_ALIGNMENT, ZONE_ALIGNMENT);
    assert_refused(heap, block + 64, ZONE_BAD_POINTER);
    assert_refused(heap, block + 1, ZONE_BAD_POINTER);
    assert_sound(heap);
}

TEST(one_byte_too_many_is_an_overrun)
{
    for (size_t size = 0; size < 40; size++) {
        void *owner = NULL;
        zone_heap *heap = fixture_heap(1, 8192);
        unsigned char *block = zone_alloc(heap, size, tags[size % 3], &owner);
        memset(block, 'x', size);
        assert_sound(heap);
        block[size] = 'x';
        assert_int_equal(zone_check(heap), ZONE_OVERRUN);
        assert_ptr_equal(zone_last_error(heap).block, block);
        assert_error(heap, ZONE_OVERRUN);
        zone_free(heap, block);
        assert_error(heap, ZONE_OVERRUN);
    }
}

TEST(an_owner_in_freed_memory_is_reported_and_not_written)
{
    enum { BY_CHECK, BY_FREE, BY_PURGE, WAYS };
    for (int way = 0; way < WAYS; way++) {
        zone_heap *heap = fixture_heap(1, 16384);
        void **table = zone_alloc(heap, 400, ZONE_TAG_STATIC, NULL);
        assert_non_null(zone_alloc(heap, 100, ZONE_TAG_STATIC, NULL));
        void *lump = zone_alloc(heap, 9000, ZONE_TAG_CACHE, &table[20]);
        zone_free(heap, table);
        void *const stale = table[20];
        if (way == BY_CHECK) {
            assert_int_equal(zone_check(heap), ZONE_STALE_OWNER);
        } else if (way == BY_FREE) {
            zone_free(heap, lump);
        } else {
            assert_non_null(zone_alloc(heap, 9000, ZONE_TAG_STATIC, NULL));
        }
        assert_error(heap, ZONE_STALE_OWNER);
        assert_ptr_equal(table[20], stale);
    }
}

TEST(a_pointer_beyond_a_wiped_header_is_refused)
{
    zone_heap *heap = fixture_heap(1, 8192);
    unsigned char *first = zone_alloc(heap, 200, ZONE_TAG_STATIC, NULL);
    void *second = zone_alloc(heap, 200, ZONE_TAG_STATIC, NULL);
    memset(first - ZONE_ALIGNMENT, 0, ZONE_ALIGNMENT);
    zone_free(heap, second);
    assert_int_equal(fixture.errors, 1);
}

TEST(an_owner_inside_cache_is_reported)
{
    void *owner = NULL;
    zone_heap *heap = fixture_heap(1, 16384);
    void **table = zone_alloc(heap, 400, ZONE_TAG_STATIC, &owner);
    assert_non_null(zone_alloc(heap, 100, ZONE_TAG_STATIC, &table[3]));
    assert_sound(heap);
    assert_int_equal(zone_change_tag(heap, table, ZONE_TAG_CACHE), ZONE_OK);
    assert_int_equal(zone_check(heap), ZONE_STALE_OWNER);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_from_elsewhere_is_refused),
        cmocka_unit_test(a_large_block_of_another_heap_is_refused),
        cmocka_unit_test(a_second_free_is_refused),
        cmocka_unit_test(check_finds_an_overrun_header_in_any_pool),
#ifdef ZONE_DEBUG
        cmocka_unit_test(a_pointer_into_a_block_is_refused),
        cmocka_unit_test(one_byte_too_many_is_an_overrun),
        cmocka_unit_test(an_owner_in_freed_memory_is_reported_and_not_written),
        cmocka_unit_test(a_pointer_beyond_a_wiped_header_is_refused),
        cmocka_unit_test(an_owner_inside_cache_is_reported),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
