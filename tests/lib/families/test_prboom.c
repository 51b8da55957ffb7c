/* The drop-in for PrBoom, with this file as the engine and its z_zone.c. */
#define RETRO_GO
#include "prboom_engine.h"

#include "boom_family.h"

#undef malloc
#define malloc limited_malloc
#include "zonekit/dropin/prboom.h"

/* First, as it needs a process that has not called Z_Init(). */
TEST(it_may_be_used_before_z_init)
{
    malloc_limit = SIZE_MAX;
    Z_FreeTags(0, PU_MAX);
    char *const name = Z_Strdup("doom1.wad", PU_STATIC, NULL);
    Z_Init();
    Z_Close();
    Z_DumpHistory(name);
    assert_string_equal(name, "doom1.wad");
    assert_int_equal(tag_of(name), ZONE_TAG_STATIC);
}

TEST(without_port_code_it_takes_most_of_what_malloc_has)
{
    assert_int_equal(size_of_default_pool(300000), 256 * 1024);
    ASSERT_FATAL(size_of_default_pool(0), "Z_Init");
}

TEST(no_bytes_are_no_block)
{
    void *owner = &owner;
    start_engine(1, POOL_BYTES);
    assert_null(Z_Malloc(0, PU_CACHE, &owner));
    assert_null(owner);
    assert_null(Z_Calloc(3, 0, PU_STATIC, NULL));
    assert_null(Z_Realloc(Z_Malloc(9, PU_SOUND, NULL), 0, PU_STATIC, NULL));
    assert_int_equal(zone_get_stats(Z_Heap(), ZONE_ALL_POOLS).pinned_blocks, 0);
    Z_ChangeTag(NULL, PU_STATIC);
}

TEST(a_locked_patch_stays_and_an_unlocked_one_may_go)
{
    static void *locked;
    start_engine(1, POOL_BYTES);
    Z_ChangeTag(Z_Malloc(40000, PU_CACHE, &locked), PU_STATIC);
    ASSERT_FATAL(Z_Malloc(40000, PU_LEVEL, NULL), "memory is full");
    Z_ChangeTag(locked, PU_CACHE);
    void *const level = Z_Malloc(40000, PU_LEVEL, NULL);
    assert_null(locked);
    ASSERT_FATAL(Z_ChangeTag(level, PU_CACHE), "Z_ChangeTag: ");
    ASSERT_FATAL((Z_FreeTags)(PU_CACHE, PU_CACHE, 2), "no limit");
}

/* A texture is built locked, beside a scratch block. */
TEST(textures_are_built_once_while_there_is_room)
{
    static void *textures[10];
    size_t built = 0;
    start_engine(1, POOL_BYTES);
    for (size_t use = 0; use < 500; use++) {
        void **const texture = &textures[use % COUNT_OF(textures)];
        if (*texture == NULL) {
            void *const scratch = Z_Calloc(64, 8, PU_STATIC, NULL);
            assert_int_equal(tag_of(Z_Malloc(4000, PU_STATIC, texture)), ZONE_TAG_STATIC);
            free(scratch);
            built++;
        }
        Z_ChangeTag(*texture, PU_STATIC);
        Z_ChangeTag(*texture, PU_CACHE);
        Z_Upkeep();
    }
    assert_int_equal(built, COUNT_OF(textures));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_may_be_used_before_z_init),
        TESTS_OF_BOOM_FAMILY,
        cmocka_unit_test(without_port_code_it_takes_most_of_what_malloc_has),
        cmocka_unit_test(no_bytes_are_no_block),
        cmocka_unit_test(a_locked_patch_stays_and_an_unlocked_one_may_go),
        cmocka_unit_test(textures_are_built_once_while_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
