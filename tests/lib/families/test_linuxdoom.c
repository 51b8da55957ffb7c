/* The drop-in for linuxdoom, with this file as the engine and its z_zone.c. */
#include "linuxdoom_engine.h"

#include "any_family.h"
#include "zonekit/dropin/linuxdoom.h"

unsigned char *I_ZoneBase(int *size)
{
    *size = POOL_BYTES;
    return fixture_add_pool(POOL_BYTES, 0)->base;
}

TEST(without_port_code_it_runs_on_i_zonebase)
{
    static void *lump;
    start_engine(0, 0);
    const int empty = Z_FreeMemory();
    assert_in_range(empty, POOL_BYTES - 2000, POOL_BYTES);
    Z_Malloc(30000, PU_MUSIC, &lump);
    assert_true(Z_FreeMemory() <= empty - 30000);
    Z_ChangeTag(lump, PU_PURGELEVEL);
    assert_int_equal(Z_FreeMemory(), empty);
}

static void use(void *block)
{
    Z_ChangeTag(block, PU_CACHE);
}

/* This also shows that the other families' test of the same frames could fail. */
TEST(cache_moves_and_keeps_its_bytes)
{
    assert_true(play_with_inner_pointers(use) > 0);
    assert_true(fixture.moves > 0);
}

TEST(messages_are_whole_without_a_format)
{
    start_engine(1, POOL_BYTES);
    ASSERT_FATAL(Z_Malloc(INT_MIN, PU_STATIC, NULL), "of -2147483648 bytes");
    void *const block = Z_Malloc(10, PU_STATIC, NULL);
    ASSERT_FATAL(Z_ChangeTag(block, PU_CACHE), zone_status_text(ZONE_NEEDS_OWNER));
    ASSERT_FATAL(Z_ChangeTag(block, ZONE_TAG_CACHE), "has no tag 8");
    assert_null(strchr(message, '%'));

    char long_text[400] = "";
    memset(long_text, 'x', sizeof long_text - 1);
    ASSERT_FATAL(dropin_stop_with_text("%s", long_text), "xxx");
    assert_true(strlen(message) < sizeof long_text - 1);
}

TEST(dumps_show_the_engines_tags)
{
    static void *lump;
    char text[1000] = "";
    start_engine(1, POOL_BYTES);
    Z_Malloc(10, PU_LEVSPEC, NULL);
    Z_Malloc(10, PU_CACHE, &lump);
    FILE *const dump = fmemopen(text, sizeof text, "w");
    Z_FileDumpHeap(dump);
    fclose(dump);
    assert_contains(text, "tag 51\n");
    assert_contains(text, "tag 101\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TESTS_OF_ANY_FAMILY,
        cmocka_unit_test(without_port_code_it_runs_on_i_zonebase),
        cmocka_unit_test(cache_moves_and_keeps_its_bytes),
        cmocka_unit_test(messages_are_whole_without_a_format),
        cmocka_unit_test(dumps_show_the_engines_tags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
