/* The drop-in for z_zone.c, with this file as the engine. */
#include "../core/fixture.h"
#include "engine.h"
#include "fatal.h"
#include "test_port.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ZONE_BASE_BYTES = 50001 };

static int zone_base_calls;
static int zone_base_size = ZONE_BASE_BYTES;

unsigned char *I_ZoneBase(int *size)
{
    zone_base_calls++;
    fixture_reset();
    *size = zone_base_size;
    return fixture_add_pool(ZONE_BASE_BYTES, 4)->base;
}

/* First, as it needs a process that has not called Z_Configure(). */
TEST(without_port_code_it_runs_on_i_zonebase)
{
    assert_null(Z_Heap());
    Z_Init();
    assert_int_equal(zone_base_calls, 1);
    assert_int_equal(Z_ZoneSize(), ZONE_BASE_BYTES);
    assert_int_equal(pool_of(Z_Malloc(40000, PU_STATIC, NULL), 40000), 0);
    int first = -1;
    int others = -1;
    Z_GetFreeMemory(&first, &others);
    assert_int_equal(first, Z_FreeMemory());
    assert_int_equal(others, 0);
    Z_Upkeep();
    Z_CheckHeap();
}

/* Second, as it needs an engine that has not yet shown itself to be of this family. */
TEST(the_tags_of_other_families_stop_the_start)
{
    static void *owner;
    const char *const advice = "this engine's own drop-in";
    start_engine(1, 8192);
    ASSERT_FATAL(Z_Malloc(100, 101, &owner), advice); /* linuxdoom's cache */
    ASSERT_FATAL(Z_Malloc(100, 6, &owner), advice);   /* PrBoom's */
    ASSERT_FATAL(Z_Malloc(100, 4, &owner), advice);   /* GBADoom's */
    ASSERT_FATAL(Z_FreeTags(4, 5), advice);           /* the end of a level in PrBoom */
    ASSERT_FATAL(Z_FreeTags(2, 3), advice);           /* and in GBADoom */
    Z_FreeTags(PU_SOUND, PU_SOUND);
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);

    Z_Malloc(100, PU_LEVSPEC, NULL);
    Z_Malloc(100, PU_LEVSPEC, &owner);
    Z_FreeTags(PU_SOUND, PU_MUSIC);
    assert_non_null(owner);
}

TEST(configured_pools_replace_i_zonebase)
{
    zone_base_calls = 0;
    start_engine(3, 16384);
    assert_int_equal(zone_base_calls, 0);
    assert_int_equal(Z_ZoneSize(), 3 * 16384);
    /* Start-up tables are cold: they take the slowest pool, and others only when that is full. */
    static const size_t order[] = {2, 2, 0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(pool_of(Z_Malloc(7000, PU_STATIC, NULL), 7000), order[i]);
    }
    assert_sound(Z_Heap());
}

TEST(a_second_z_init_keeps_what_was_allocated_early)
{
    start_engine(1, 16384);
    void *early = Z_Malloc(100, PU_STATIC, NULL);
    Z_Init();
    assert_int_equal(tag_of(early), PU_STATIC);
    assert_int_equal(zone_get_stats(Z_Heap(), 0).pinned_blocks, 1);
}

static size_t noted_size;

static size_t note_request(const zone_request *request, zone_outlook *outlook)
{
    (void)outlook;
    noted_size = request->size;
    return 0;
}

TEST(a_port_may_have_a_policy_of_its_own)
{
    static const zone_policy policy = {.leave = note_request};
    void *lump = NULL;
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture_add_pool(8192, 0);
    fixture.config.policy = &policy;
    Z_Configure(&fixture.config);
    Z_Init();
    Z_Malloc(100, PU_CACHE, &lump);
    Z_Malloc(123, PU_LEVEL, NULL);
    assert_int_equal(noted_size, 123);
}

TEST(unusable_pools_are_fatal)
{
    ASSERT_FATAL(start_engine(1, 8), "Z_Init");
    zone_base_size = -1;
    ASSERT_FATAL(start_engine(0, 0), "Z_Init");
}

TEST(owners_follow_malloc_free_and_free_tags)
{
    void *owners[PU_CACHE + 1] = {NULL};
    start_engine(2, 8192);
    for (int tag = PU_STATIC; tag <= PU_CACHE; tag++) {
        void *block = Z_Malloc(1200, tag, &owners[tag]);
        assert_ptr_equal(owners[tag], block);
        assert_int_equal(tag_of(block), tag);
    }
    Z_Free(owners[PU_SOUND]);
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
    for (int tag = PU_STATIC; tag <= PU_CACHE; tag++) {
        assert_int_equal(!owners[tag], tag == PU_SOUND || tag == PU_LEVEL || tag == PU_LEVSPEC);
    }
}

TEST(a_thinker_can_be_followed_right_after_it_is_freed)
{
    static const int sizes[] = {12, 16, 28, 36, 156, 224, 3000};
    enum { THINKERS = 9, MAP_OBJECT_BYTES = 224 };
    for (size_t i = 0; i < COUNT_OF(sizes) * 4; i++) {
        const int size = sizes[i / 4];
        void *thinkers[THINKERS];
        start_engine(2, 32768);
        for (uint32_t k = 0; k < THINKERS; k++) {
            thinkers[k] = Z_Malloc(size, i % 2 ? PU_LEVEL : PU_LEVSPEC, NULL);
            write_pattern(thinkers[k], (size_t)size, k);
        }
        /* In order, or so that freed neighbours lie on both sides. `next` is at offset 4 on 32
         * bits; stale `target` pointers read the rest. */
        for (uint32_t step = 0; step < THINKERS; step++) {
            const uint32_t k = i % 4 < 2 ? step : step * 2 % THINKERS;
            Z_Free(thinkers[k]);
#if !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
            assert_pattern(thinkers[k], (size_t)(size < MAP_OBJECT_BYTES ? size : MAP_OBJECT_BYTES),
                           k);
#endif
        }
        Z_CheckHeap();
    }
}

TEST(change_tag_and_change_user_make_a_block_purgeable)
{
    void *owner = NULL;
    start_engine(1, 16384);
    void *block = Z_Malloc(9000, PU_STATIC, NULL);
    ASSERT_FATAL(Z_ChangeTag2(block, PU_CACHE, "w_wad.c", 417), "w_wad.c:417");
    Z_ChangeUser(block, &owner);
    assert_ptr_equal(owner, block);
    Z_ChangeTag2(block, PU_CACHE, "w_wad.c", 1);
    assert_ptr_equal(owner, block);
    assert_int_equal(tag_of(block), PU_CACHE);
    ASSERT_FATAL(Z_ChangeUser(block, NULL), "owner");
    Z_Malloc(9000, PU_LEVEL, NULL);
    assert_null(owner);
    assert_int_equal(fixture.purges, 1);
}

TEST(a_lump_just_looked_up_stays_through_an_allocation)
{
    void *lumps[14];
    for (size_t last = 0; last < COUNT_OF(lumps); last++) {
        start_engine(1, 32768);
        assert_int_equal(fill_heap(Z_Heap(), 2000, PU_CACHE, lumps, COUNT_OF(lumps)), 14);
        for (size_t i = 0; i < COUNT_OF(lumps); i++) {
            Z_ChangeTag2(lumps[i], PU_CACHE, "w_wad.c", 1);
        }
        void *const palette = lumps[last];
        Z_ChangeTag2(palette, PU_CACHE, "w_wad.c", 1);
        Z_Malloc(10000, PU_STATIC, NULL);
        assert_ptr_equal(lumps[last], palette);
    }
}

TEST(free_memory_counts_cache_and_every_pool)
{
    void *lump = NULL;
    int first = 0;
    int others = 0;
    start_engine(3, 16384);
    const int empty = Z_FreeMemory();
    assert_in_range(empty, 40000, 3 * 16384);
    Z_Malloc(5000, PU_CACHE, &lump);
    assert_int_equal(Z_FreeMemory(), empty);
    Z_Malloc(1000, PU_STATIC, NULL);
    assert_in_range(empty - Z_FreeMemory(), 1000, 1100);

    const zone_stats fast = zone_get_stats(Z_Heap(), 0);
    Z_GetFreeMemory(&first, &others);
    assert_int_equal(first, fast.free_bytes + fast.cached_bytes);
    assert_int_equal(first + others, Z_FreeMemory());
}

TEST(a_failed_allocation_is_fatal_and_says_why)
{
    static void *blocks[40];
    static void *lump;
    start_engine(1, 16384);
    const size_t count = fill_heap(Z_Heap(), 500, PU_STATIC, blocks, COUNT_OF(blocks));
    ASSERT_FATAL(Z_Malloc(3001, PU_CACHE, &lump), "3001");
    assert_contains(message, zone_status_text(ZONE_FULL));

    for (size_t i = 0; i < count; i += 2) {
        Z_Free(blocks[i]);
    }
    ASSERT_FATAL(Z_Malloc(3002, PU_LEVEL, NULL), "3002");
    assert_contains(message, zone_status_text(ZONE_FRAGMENTED));
    ASSERT_FATAL(Z_Malloc(-260, PU_STATIC, NULL), "-260");
    ASSERT_FATAL(Z_Malloc(10, PU_CACHE, NULL), zone_status_text(ZONE_NEEDS_OWNER));
    Z_CheckHeap();
}

TEST(a_failure_of_the_native_api_is_not_fatal)
{
    start_engine(1, 16384);
    assert_null(zone_alloc(Z_Heap(), 20000, PU_STATIC, NULL));
    assert_error(Z_Heap(), ZONE_TOO_LARGE);
    Z_Free(Z_Malloc(100, PU_STATIC, NULL));
}

TEST(misuse_and_damage_are_fatal)
{
    static void *foreign[8];
    static void *block;
    start_engine(1, 16384);
    ASSERT_FATAL(Z_Free(&foreign[4]), zone_status_text(ZONE_BAD_POINTER));
    block = Z_Malloc(1000, PU_STATIC, NULL);
    Z_Malloc(1000, PU_STATIC, NULL);
    Z_Free(block);
    ASSERT_FATAL(Z_Free(block), zone_status_text(ZONE_DOUBLE_FREE));
#if !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
    memset(Z_Malloc(1000, PU_STATIC, NULL), 'x', 1100);
    ASSERT_FATAL(Z_CheckHeap(), "Z_CheckHeap");
#endif
}

#if !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
enum { TRIALS = 200, TRIAL_BLOCKS = 40 };

typedef enum contents { ZEROS, NOISE, PIXELS, TEXT, NUMBERS, POINTERS, UNWRITTEN, KINDS } contents;

/* What a game keeps in its blocks. */
static void write_contents(void *block, size_t size, contents kind, uint32_t *random)
{
    uintptr_t *words = block;
    unsigned char *bytes = block;
    const uint32_t colour = next_random(random);
    for (size_t i = 0; i < size && kind <= TEXT; i++) {
        const uint32_t noise = next_random(random) >> 8;
        const uint32_t values[] = {0, noise, colour + noise % 4, 'A' + noise % 26};
        bytes[i] = (unsigned char)values[kind];
    }
    for (size_t i = 0; i < size / sizeof *words && (kind == NUMBERS || kind == POINTERS); i++) {
        const uintptr_t number = ((uintptr_t)(next_random(random) % 600) - 100) << colour % 3 * 8;
        words[i] = kind == NUMBERS ? number : (uintptr_t)block + number % 512 * ZONE_ALIGNMENT;
    }
}

static void *random_block(void **owner, size_t least, contents kind, uint32_t *random)
{
    static const int tags[] = {PU_STATIC, PU_LEVEL, PU_CACHE};
    const int tag = tags[next_random(random) % COUNT_OF(tags)];
    const size_t size = least + next_random(random) % (next_random(random) % 2 ? 200 : 2000);
    *owner = Z_Malloc((int)size, tag, tag == PU_CACHE || size % 2 ? owner : NULL);
    write_contents(*owner, size, kind, random);
    return *owner;
}

/* Such a block has no room for the header that the drop-in gives to others with an owner. */
static void give_a_small_block_an_owner(void)
{
    static void *owner;
    Z_ChangeUser(Z_Malloc(40, PU_STATIC, NULL), &owner);
}

static void assert_free_is_fatal(void *pointer)
{
    const zone_stats before = zone_get_stats(Z_Heap(), ZONE_ALL_POOLS);
    ASSERT_FATAL(Z_Free(pointer), "Z_Free");
    assert_sound(Z_Heap());
    const zone_stats after = zone_get_stats(Z_Heap(), ZONE_ALL_POOLS);
    assert_memory_equal(&before, &after, sizeof before);
}

static void free_reused_blocks(bool after_change_user)
{
    static void *blocks[TRIAL_BLOCKS];
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t random = 1 + trial * 2654435761U;
        void *stale[TRIAL_BLOCKS];
        start_engine(1, 131072);
        if (after_change_user) {
            give_a_small_block_an_owner();
        }
        for (size_t i = 0; i < TRIAL_BLOCKS; i++) {
            random_block(&blocks[i], 8, NOISE, &random);
        }
        memcpy(stale, blocks, sizeof stale);
        /* Each is freed by itself, or with its tag, or is left to be purged. */
        for (size_t i = 0; i < TRIAL_BLOCKS; i++) {
            if (tag_of(blocks[i]) == PU_STATIC || next_random(&random) % 2) {
                Z_Free(blocks[i]);
            }
        }
        Z_FreeTags(PU_LEVEL, PU_LEVSPEC);
        const size_t size = zone_get_stats(Z_Heap(), 0).largest_possible;
        void *heir = Z_Malloc((int)size, PU_STATIC, NULL);
        write_contents(heir, size, (contents)(trial % KINDS), &random);
        for (size_t i = 0; i < TRIAL_BLOCKS; i++) {
            if (stale[i] != heir) {
                assert_free_is_fatal(stale[i]);
            }
        }
    }
}

static void free_pointers_into_blocks(bool after_change_user)
{
    static void *blocks[TRIAL_BLOCKS];
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t random = 1 + trial * 2654435761U;
        start_engine(1 + trial % 2, 131072);
        if (after_change_user) {
            give_a_small_block_an_owner();
        }
        for (size_t i = 0; i < TRIAL_BLOCKS; i++) {
            random_block(&blocks[i], 64, (contents)(trial % KINDS), &random);
        }
        for (size_t i = 0; i < TRIAL_BLOCKS; i++) {
            const size_t step = i % 8 ? ZONE_ALIGNMENT : 1;
            const size_t steps = info_of(Z_Heap(), blocks[i]).size / step;
            assert_free_is_fatal((char *)blocks[i] +
                                 step * (1 + next_random(&random) % (steps - 1)));
        }
    }
}

TEST(freeing_a_block_whose_bytes_were_reused_is_fatal)
{
    free_reused_blocks(false);
}

TEST(freeing_a_pointer_into_a_block_is_fatal)
{
    free_pointers_into_blocks(false);
}

TEST(bad_pointers_are_still_fatal_after_change_user)
{
    free_reused_blocks(true);
    free_pointers_into_blocks(true);
}
#endif

TEST(upkeep_promotes_cache_in_use)
{
    void *lump = NULL;
    start_engine(2, 32768);
    void *filler = Z_Malloc((int)zone_get_stats(Z_Heap(), 0).largest_free, PU_STATIC, NULL);
    const size_t empty_pool = pool_of(filler, 1);
    assert_int_not_equal(pool_of(Z_Malloc(3000, PU_CACHE, &lump), 3000), empty_pool);
    Z_Free(filler);
    for (int frame = 0; frame < 100; frame++) {
        Z_ChangeTag2(lump, PU_CACHE, "r_data.c", 1);
        Z_Upkeep();
    }
    assert_int_equal(pool_of(lump, 3000), 0);
}

static void assert_lists(FILE *dump, const void *block, bool listed)
{
    char text[4096] = "";
    char address[32];
    rewind(dump);
    assert_in_range(fread(text, 1, sizeof text - 1, dump), 1, sizeof text - 2);
    snprintf(address, sizeof address, "%p", block);
    assert_int_equal(strstr(text, address) != NULL, listed);
}

TEST(dumps_list_the_blocks_of_every_pool)
{
    start_engine(2, 16384);
    void *fixed = Z_Malloc(10000, PU_STATIC, NULL);
    void *level = Z_Malloc(10000, PU_LEVEL, NULL);

    FILE *dump = tmpfile();
    Z_FileDumpHeap(dump);
    assert_lists(dump, fixed, true);
    assert_lists(dump, level, true);
    fclose(dump);

    for (int tag = PU_STATIC; tag <= PU_LEVEL; tag += PU_LEVEL - PU_STATIC) {
        dump = tmpfile();
        fflush(stdout);
        const int console = dup(STDOUT_FILENO);
        dup2(fileno(dump), STDOUT_FILENO);
        Z_DumpHeap(tag, tag);
        fflush(stdout);
        dup2(console, STDOUT_FILENO);
        close(console);
        assert_lists(dump, fixed, tag == PU_STATIC);
        assert_lists(dump, level, tag == PU_LEVEL);
        fclose(dump);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_port_code_it_runs_on_i_zonebase),
        cmocka_unit_test(the_tags_of_other_families_stop_the_start),
        cmocka_unit_test(configured_pools_replace_i_zonebase),
        cmocka_unit_test(a_second_z_init_keeps_what_was_allocated_early),
        cmocka_unit_test(a_port_may_have_a_policy_of_its_own),
        cmocka_unit_test(unusable_pools_are_fatal),
        cmocka_unit_test(owners_follow_malloc_free_and_free_tags),
        cmocka_unit_test(a_thinker_can_be_followed_right_after_it_is_freed),
        cmocka_unit_test(change_tag_and_change_user_make_a_block_purgeable),
        cmocka_unit_test(a_lump_just_looked_up_stays_through_an_allocation),
        cmocka_unit_test(free_memory_counts_cache_and_every_pool),
        cmocka_unit_test(a_failed_allocation_is_fatal_and_says_why),
        cmocka_unit_test(a_failure_of_the_native_api_is_not_fatal),
        cmocka_unit_test(misuse_and_damage_are_fatal),
#if !defined(ZONE_ASAN) && !defined(ZONE_VALGRIND)
        cmocka_unit_test(freeing_a_block_whose_bytes_were_reused_is_fatal),
        cmocka_unit_test(freeing_a_pointer_into_a_block_is_fatal),
        cmocka_unit_test(bad_pointers_are_still_fatal_after_change_user),
#endif
        cmocka_unit_test(upkeep_promotes_cache_in_use),
        cmocka_unit_test(dumps_list_the_blocks_of_every_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
