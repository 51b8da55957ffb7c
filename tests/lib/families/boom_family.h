/* The tests that PrBoom and GBADoom share. */
#ifndef ZONEKIT_TESTS_BOOM_FAMILY_H
#define ZONEKIT_TESTS_BOOM_FAMILY_H

#include "any_family.h"

/* Stands in for malloc() in the drop-in. */
static size_t malloc_limit;
static void *limited_malloc(size_t size)
{
    static unsigned char memory[300 * 1024];
    return size <= malloc_limit && size <= sizeof memory ? memory : NULL;
}

static size_t size_of_default_pool(size_t limit)
{
    const zone_config no_pools = {0};
    malloc_limit = limit;
    Z_Configure(&no_pools);
    Z_Init();
    return zone_get_stats(Z_Heap(), ZONE_ALL_POOLS).size;
}

static void use_natively(void *block)
{
    assert_int_equal(zone_change_tag(Z_Heap(), block, ZONE_TAG_CACHE), ZONE_OK);
}

TEST(pointers_into_cache_stay_valid)
{
    assert_int_equal(play_with_inner_pointers(use_natively), 0);
    assert_int_equal(fixture.moves, 0);
}

TEST(calloc_clears_and_refuses_a_product_that_wraps)
{
    static const unsigned char zeros[600];
    start_engine(1, POOL_BYTES);
    Z_Free(memset(Z_Malloc(600, PU_STATIC, NULL), 0xFF, 600));
    assert_memory_equal(Z_Calloc(30, 20, PU_STATIC, NULL), zeros, 600);
    ASSERT_FATAL(Z_Calloc(SIZE_MAX / 2 + 2, 2, PU_LEVEL, NULL), "failed on allocation");
    Z_Free(NULL);
}

TEST(realloc_keeps_the_bytes_and_takes_the_new_tag_and_owner)
{
    static void *first, *second;
    start_engine(1, POOL_BYTES);
    void *block = Z_Realloc(NULL, 100, PU_STATIC, NULL);
    write_pattern(block, 100, 3);
    Z_Malloc(10, PU_STATIC, NULL);
    block = Z_Realloc(block, 3000, PU_STATIC, NULL);
    block = Z_Realloc(block, 3100, PU_STATIC, &first);
    assert_ptr_equal(first, block);
    block = Z_Realloc(block, 9000, PU_CACHE, &second);
    assert_true(first == NULL && second == block && tag_of(block) == ZONE_TAG_CACHE);
    block = Z_Realloc(block, 200, PU_LEVEL, NULL);
    assert_true(second == NULL && tag_of(block) == ZONE_TAG_LEVEL);
    assert_pattern(block, 100, 3);
    ASSERT_FATAL(Z_Realloc(block, 90000, PU_LEVEL, NULL), "90000 bytes");
    ASSERT_FATAL(Z_Realloc(block, 200, PU_CACHE, NULL), zone_status_text(ZONE_NEEDS_OWNER));
    ASSERT_FATAL(Z_Realloc(message + 64, 200, PU_STATIC, NULL), "Z_Realloc");
}

#define TESTS_OF_BOOM_FAMILY                                                                       \
    TESTS_OF_ANY_FAMILY, cmocka_unit_test(pointers_into_cache_stay_valid),                         \
        cmocka_unit_test(calloc_clears_and_refuses_a_product_that_wraps),                          \
        cmocka_unit_test(realloc_keeps_the_bytes_and_takes_the_new_tag_and_owner)

#endif
