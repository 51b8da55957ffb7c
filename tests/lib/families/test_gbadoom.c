/* The drop-in for GBADoom, with this file as the engine and its z_zone.c. */
#include "gbadoom_engine.h"

#include "boom_family.h"

#define malloc limited_malloc
#include "zonekit/dropin/gbadoom.h"

TEST(without_port_code_it_takes_what_malloc_has_left)
{
    assert_int_equal(size_of_default_pool(SIZE_MAX), 256 * 1024);
    assert_int_equal(size_of_default_pool(230007), 230000);
    ASSERT_FATAL(size_of_default_pool(0), "Z_Init");
}

TEST(strdup_gives_a_static_block)
{
    start_engine(1, POOL_BYTES);
    char *const copy = Z_Strdup("press y or n");
    assert_string_equal(copy, "press y or n");
    assert_int_equal(tag_of(copy), ZONE_TAG_STATIC);
}

TEST(a_block_may_have_no_bytes)
{
    start_engine(1, POOL_BYTES);
    assert_non_null(Z_Realloc(Z_Calloc(5, 0, PU_LEVEL, NULL), 0, PU_LEVEL, NULL));
}

/* Each active lift has the head of their list as its owner. */
TEST(blocks_may_share_an_owner)
{
    static void *head;
    start_engine(1, POOL_BYTES);
    Z_Malloc(12, PU_LEVEL, &head);
    void *const second = Z_Malloc(12, PU_LEVEL, &head);
    assert_ptr_equal(head, second);
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
    assert_null(head);
    Z_CheckHeap();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TESTS_OF_BOOM_FAMILY,
        cmocka_unit_test(without_port_code_it_takes_what_malloc_has_left),
        cmocka_unit_test(strdup_gives_a_static_block),
        cmocka_unit_test(a_block_may_have_no_bytes),
        cmocka_unit_test(blocks_may_share_an_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
