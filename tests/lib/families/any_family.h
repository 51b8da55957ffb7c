/* The tests that each family's drop-in must pass, in that family's own tags. */
#ifndef ZONEKIT_TESTS_ANY_FAMILY_H
#define ZONEKIT_TESTS_ANY_FAMILY_H

#include "../host/fatal.h"
#include "../host/test_port.h"

#include <limits.h>

enum { POOL_BYTES = 64 * 1024, UNKNOWN_TAG = 7 };

TEST(the_end_of_a_level_frees_its_blocks_and_no_others)
{
    static void *fixed, *level, *thinker, *lump;
    start_engine(1, POOL_BYTES);
    assert_int_equal(tag_of(Z_Malloc(100, PU_STATIC, &fixed)), ZONE_TAG_STATIC);
    assert_int_equal(tag_of(Z_Malloc(100, PU_LEVEL, &level)), ZONE_TAG_LEVEL);
    assert_int_equal(tag_of(Z_Malloc(100, PU_LEVSPEC, &thinker)), ZONE_TAG_LEVEL + 1);
    assert_int_equal(tag_of(Z_Malloc(100, PU_CACHE, &lump)), ZONE_TAG_CACHE);
    Z_FreeTags(PU_CACHE + 1, INT_MAX);
    Z_FreeTags(INT_MIN, 0);
    assert_true(fixed && level && thinker && lump);
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
    assert_true(fixed && !level && !thinker && lump);
    Z_FreeTags(PU_LEVEL, INT_MAX);
    assert_true(fixed && !lump);
    Z_Free(fixed);
    assert_null(fixed);
    Z_CheckHeap();
}

TEST(cache_is_purged_but_level_data_is_not)
{
    static void *lumps[40];
    start_engine(1, POOL_BYTES);
    void *const level = Z_Malloc(9000, PU_LEVEL, NULL);
    write_pattern(level, 9000, 1);
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        memset(Z_Malloc(5000, PU_CACHE, &lumps[i]), 0, 5000);
    }
    assert_true(fixture.purges >= 29);
    assert_pattern(level, 9000, 1);
}

TEST(a_freed_thinker_can_still_be_read)
{
    start_engine(1, POOL_BYTES);
    void *const thinker = Z_Malloc(150, PU_LEVSPEC, NULL);
    Z_Free(thinker);
    assert_ptr_not_equal(Z_Malloc(150, PU_LEVSPEC, NULL), thinker);
}

TEST(a_failure_is_fatal_and_says_why)
{
    static void *lump;
    start_engine(1, POOL_BYTES);
    ASSERT_FATAL(Z_Malloc(100, UNKNOWN_TAG, &lump), "has no tag 7");
    ASSERT_FATAL(Z_Malloc(100, 0, &lump), "has no tag 0");
    ASSERT_FATAL(Z_Malloc(100, -1, &lump), "has no tag -1");
    ASSERT_FATAL(Z_Malloc(100, PU_CACHE, NULL), zone_status_text(ZONE_NEEDS_OWNER));
    void *const block = Z_Malloc(40000, PU_STATIC, NULL);
    ASSERT_FATAL(Z_Malloc(30000, PU_LEVEL, NULL), "allocation of 30000 bytes: memory is full (2");
    Z_Free(block);
    ASSERT_FATAL(Z_Free(block), "Z_Free: ");
    ASSERT_FATAL(start_engine(1, 8), "Z_Init");
}

/* Cache that holds a pointer to its own bytes, as PrBoom's patches do. */
typedef struct patch {
    unsigned char *columns;
    unsigned char pixels[];
} patch;

/* Plays frames on two pools, loading patches between pinned blocks. Returns how often a patch was
 * found with a stale pointer. `use` marks one as used. */
static size_t play_with_inner_pointers(void (*use)(void *block))
{
    static void *patches[48];
    uint32_t random = 1;
    size_t stale = 0;
    memset(patches, 0, sizeof patches);
    start_engine(2, POOL_BYTES);
    for (uint32_t frame = 0; frame < 600; frame++) {
        for (int drawn = 0; drawn < 12; drawn++) {
            const uint32_t index = (frame / 20 + next_random(&random) % 12) % COUNT_OF(patches);
            const uint16_t size = (uint16_t)(2000 + 100 * index);
            if (patches[index] == NULL) {
                patch *const loaded = Z_Malloc(size, PU_CACHE, &patches[index]);
                loaded->columns = loaded->pixels;
                write_pattern(loaded->pixels, size - sizeof(patch), index);
            }
            use(patches[index]);
            const patch *const it = patches[index];
            assert_pattern(it->pixels, size - sizeof(patch), index);
            stale += it->columns != it->pixels;
        }
        Z_Malloc(400, PU_LEVEL, NULL);
        if (frame % 100 == 99) {
            Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
        }
        Z_Upkeep();
    }
    Z_CheckHeap();
    assert_true(fixture.purges > 0);
    return stale;
}

#define TESTS_OF_ANY_FAMILY                                                                        \
    cmocka_unit_test(the_end_of_a_level_frees_its_blocks_and_no_others),                           \
        cmocka_unit_test(cache_is_purged_but_level_data_is_not),                                   \
        cmocka_unit_test(a_freed_thinker_can_still_be_read),                                       \
        cmocka_unit_test(a_failure_is_fatal_and_says_why)

#endif
