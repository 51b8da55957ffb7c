/* The porting guide's shared heap, with the adapter as this program's allocator. */
#include "../../lib/core/testing.h"
#include "../../lib/host/engine.h"

#include <stdlib.h>
#include <zonekit/doom.h>

unsigned char *I_ZoneBase(int *size)
{
    *size = 0;
    return NULL;
}

void I_Error(const char *format, ...)
{
    fail_msg("I_Error: %s", format);
}

/* The second block is as large as all that doom1.wad's largest level pins. */
TEST(the_default_screen_from_before_z_init_is_in_the_zone_and_leaves_room)
{
    zone_block_info info;
    void *volatile screen = malloc((size_t)640 * 400 * 4);
    Z_Init();
    Z_Malloc(780000, PU_LEVEL, NULL);
    Z_FreeTags(PU_LEVEL, PU_CACHE);
    assert_true(zone_block_get_info(Z_Heap(), screen, &info));
    assert_int_equal(Z_ZoneSize(), (320 + 2048) * 1024);
    free(screen);
}

TEST(malloc_takes_the_place_of_lumps_and_may_fail)
{
    static void *lump;
    Z_Malloc(1500000, PU_CACHE, &lump);
    void *volatile first = malloc(1500000);
    void *volatile second = malloc(1500000);
    assert_non_null(first);
    assert_null(second);
    assert_null(*(void *volatile *)&lump);
    free(first);
    free(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_screen_from_before_z_init_is_in_the_zone_and_leaves_room),
        cmocka_unit_test(malloc_takes_the_place_of_lumps_and_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
