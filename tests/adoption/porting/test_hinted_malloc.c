/* The manual's hinted heap, with the adapter as this program's allocator. */
#include "../../lib/core/testing.h"

#include <stdlib.h>
#include <zonekit/malloc.h>

static size_t pool_given(size_t size)
{
    static void *volatile kept[8];
    static size_t count;
    zone_block_info info;
    kept[count] = malloc(size);
    assert_true(zone_block_get_info(zone_malloc_heap(), kept[count++], &info));
    return info.pool;
}

TEST(blocks_go_where_the_file_of_hints_says)
{
    assert_int_equal(pool_given(50000), 1);
    assert_int_equal(pool_given(20000), 1);
    assert_int_equal(pool_given(20000), 0);
    assert_int_equal(pool_given(20000), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_go_where_the_file_of_hints_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
