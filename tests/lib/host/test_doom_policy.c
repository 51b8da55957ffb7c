/* Where zone_doom_policy puts the blocks of a made-up engine, which allocates in DOOM's order. */
#include "large_arena.h"
#include "zonekit/doom.h"

enum { FAST, SLOW };
enum { COLORMAP_BYTES = 34 * 256, FLAT_BYTES = 4096, THINKER_BYTES = 156, TEXTURES = 125 };
enum { BLOCKMAP, LINKS, VERTEXES, SECTORS, SIDES, LINES, SUBSECTORS, NODES, SEGS, GROUPS, ARRAYS };

typedef struct screen {
    size_t width, height, status_bar_height;
} screen;

static const screen usual_screen = {320, 200, 32};

static struct {
    zone_heap *heap;
    void *lumps[400];
    size_t lump_count;
    void *texture_index;
    void *colormap;
    void *arrays[ARRAYS];
    void *thinker;
} game;

static void *allocate(size_t size, int tag)
{
    void *block = zone_alloc(game.heap, size, tag, NULL);
    assert_non_null(block);
    return block;
}

static void *load(size_t size, int tag)
{
    assert_true(game.lump_count < COUNT_OF(game.lumps));
    void *lump = zone_alloc(game.heap, size, tag, &game.lumps[game.lump_count++]);
    assert_non_null(lump);
    return lump;
}

static void release(void *lump)
{
    assert_int_equal(zone_change_tag(game.heap, lump, ZONE_TAG_CACHE), ZONE_OK);
}

static size_t tier_of(const void *block)
{
    return pool_of(block, 1);
}

static void start_heap(size_t fast_bytes, size_t slow_bytes, uint32_t cache_size)
{
    reset_large(fast_bytes, slow_bytes);
    fixture.pools[SLOW].cache_size = cache_size;
    fixture.config.policy = &zone_doom_policy;
    game.heap = fixture_start();
    game.lump_count = 0;
}

/* All that comes before the frame buffer: about 200K of tables and graphics. */
static void start_up(screen size)
{
    allocate(12, ZONE_TAG_STATIC); /* a WAD's record */
    zone_free(game.heap, allocate(20000, ZONE_TAG_STATIC));
    void *textures = load(9234, ZONE_TAG_STATIC);
    for (int table = 0; table < 7; table++) {
        game.texture_index = allocate((size_t)TEXTURES * 4, ZONE_TAG_STATIC);
    }
    for (size_t i = 0; i < TEXTURES; i++) {
        allocate(28 + i % 5 * 12, ZONE_TAG_STATIC);
        allocate((size_t)128 << i % 3, ZONE_TAG_STATIC);
        allocate((size_t)128 << i % 3, ZONE_TAG_STATIC);
    }
    release(textures);
    for (size_t i = 0; i < 60; i++) {
        load(500 + 77 * i, ZONE_TAG_CACHE);
    }
    game.colormap = load(COLORMAP_BYTES, ZONE_TAG_STATIC);
    allocate(768, ZONE_TAG_STATIC);  /* translations */
    allocate(2208, ZONE_TAG_STATIC); /* sprites, with 64-bit pointers */
    for (size_t i = 0; i < 120; i++) {
        load(i < 64 ? 70 + i : 900, ZONE_TAG_STATIC);
    }
    load(13128, ZONE_TAG_STATIC);
    allocate(size.width * size.status_bar_height, ZONE_TAG_STATIC);
}

static void *allocate_screen(screen size)
{
    return allocate(size.width * size.height, ZONE_TAG_STATIC);
}

static void set_up_level(void)
{
    static const size_t sizes[ARRAYS] = {6900,  3300, 3700,  7500,  13000,
                                         30000, 1900, 12300, 23400, 2600};
    zone_free_tags(game.heap, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
    for (size_t i = 0; i < ARRAYS; i++) {
        game.arrays[i] = allocate(sizes[i], ZONE_TAG_LEVEL);
        release(load(sizes[i] / 2, ZONE_TAG_STATIC));
    }
    load(900, ZONE_TAG_LEVEL); /* the reject table */
    game.thinker = allocate(THINKER_BYTES, ZONE_TAG_LEVEL);
    for (int i = 0; i < 100; i++) {
        allocate(THINKER_BYTES, ZONE_TAG_LEVEL + i % 2);
    }
    zone_free(game.heap, allocate(2900, ZONE_TAG_STATIC)); /* which textures to precache */
}

static void start_playing(size_t fast_bytes, uint32_t cache_size)
{
    start_heap(fast_bytes, 4 * MEGABYTE, cache_size);
    start_up(usual_screen);
    allocate_screen(usual_screen);
    set_up_level();
}

TEST(the_frame_buffer_and_colormap_get_a_fast_pool_that_holds_little_else)
{
    static const screen screens[] = {{320, 200, 32}, {640, 400, 64}, {640, 400, 32}, {320, 240, 32},
                                     {240, 160, 32}, {160, 100, 32}, {160, 100, 16}};
    static const size_t spare_bytes[] = {12, 24, 64, 128, 512};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        for (size_t k = 0; k < 2 * COUNT_OF(spare_bytes); k++) {
            const size_t pixels = screens[i].width * screens[i].height;
            /* In a pool this large, tables are let in before the screen's size is known. */
            const size_t tables = screens[i].width == 640 ? 32 : 0;
            start_heap(pixels + (spare_bytes[k / 2] + tables) * KILOBYTE, 4 * MEGABYTE,
                       k % 2 ? 32768 : 0);
            start_up(screens[i]);
            assert_int_equal(tier_of(allocate_screen(screens[i])), FAST);
            assert_int_equal(tier_of(game.colormap), FAST);
            assert_sound(game.heap);
        }
    }
}

TEST(so_does_the_frame_buffer_of_an_engine_that_loads_no_lump)
{
    start_heap(80 * KILOBYTE, 4 * MEGABYTE, 0);
    /* The widest textures have column tables of the size of the translations. */
    for (size_t i = 0; i < TEXTURES; i++) {
        allocate(28, ZONE_TAG_STATIC);
        allocate(768, ZONE_TAG_STATIC);
        allocate(768, ZONE_TAG_STATIC);
    }
    allocate(500, ZONE_TAG_STATIC);
    for (int table = 0; table < 3; table++) {
        allocate(6000, ZONE_TAG_STATIC); /* of the sprites */
    }
    allocate(768, ZONE_TAG_STATIC);
    allocate(usual_screen.width * usual_screen.status_bar_height, ZONE_TAG_STATIC);
    assert_int_equal(tier_of(allocate_screen(usual_screen)), FAST);
}

TEST(so_does_a_frame_buffer_that_comes_after_the_first_level)
{
    start_heap(80 * KILOBYTE, 4 * MEGABYTE, 0);
    start_up(usual_screen);
    set_up_level();
    void *frame_buffer = allocate_screen(usual_screen);
    assert_int_equal(tier_of(frame_buffer), FAST);

    /* The screens of a wipe are not taken for another. */
    zone_free(game.heap, frame_buffer);
    set_up_level();
    assert_int_equal(tier_of(allocate_screen(usual_screen)), SLOW);
}

TEST(a_large_frame_buffer_is_known_without_a_status_bar_before_it)
{
    start_heap(80 * KILOBYTE, 4 * MEGABYTE, 0);
    start_up((screen){320, 200, 0});
    assert_int_equal(tier_of(allocate_screen(usual_screen)), FAST);
}

TEST(of_the_start_up_tables_only_the_index_of_textures_gets_a_middling_pool)
{
    start_heap(192 * KILOBYTE, 4 * MEGABYTE, 0);
    start_up(usual_screen);
    assert_int_equal(tier_of(game.texture_index), FAST);
    assert_in_range(zone_get_stats(game.heap, FAST).pinned_bytes, COLORMAP_BYTES, 16 * KILOBYTE);
}

/* The least fast RAM, in steps of 32K, with which each array of a level lies there. */
static void find_thresholds(uint32_t cache_size, size_t least[ARRAYS])
{
    for (size_t bytes = 1280 * KILOBYTE; bytes >= 96 * KILOBYTE; bytes -= 32 * KILOBYTE) {
        start_playing(bytes, cache_size);
        for (size_t i = 0; i < ARRAYS; i++) {
            assert_true(tier_of(game.arrays[i]) == FAST || bytes != 1280 * KILOBYTE);
            least[i] = tier_of(game.arrays[i]) == FAST ? bytes : least[i];
        }
    }
}

TEST(a_level_s_arrays_come_into_fast_ram_hottest_first)
{
    static const size_t hot[] = {VERTEXES, SUBSECTORS, NODES};
    static const size_t cold[] = {BLOCKMAP, SIDES, LINES, GROUPS};
    for (uint32_t cache_size = 0; cache_size <= 32768; cache_size += 32768) {
        size_t least[ARRAYS] = {0};
        find_thresholds(cache_size, least);
        for (size_t i = 0; i < COUNT_OF(hot) * COUNT_OF(cold); i++) {
            assert_true(least[hot[i % COUNT_OF(hot)]] > 96 * KILOBYTE);
            assert_true(least[hot[i % COUNT_OF(hot)]] < least[cold[i / COUNT_OF(hot)]]);
        }
    }
}

TEST(each_level_is_placed_as_the_first_was)
{
    size_t tiers[ARRAYS];
    start_playing(320 * KILOBYTE, 0);
    for (size_t i = 0; i < ARRAYS; i++) {
        tiers[i] = tier_of(game.arrays[i]);
    }
    assert_true(tiers[NODES] == FAST && tiers[SIDES] == SLOW);
    for (int level = 0; level < 3; level++) {
        set_up_level();
        for (size_t i = 0; i < ARRAYS; i++) {
            assert_int_equal(tier_of(game.arrays[i]), tiers[i]);
        }
    }
}

/* Each frame walks them all, which costs a processor cache a line or two for each. */
TEST(map_objects_get_a_small_fast_pool_only_behind_a_cache)
{
    start_playing(128 * KILOBYTE, 0);
    assert_int_equal(tier_of(game.thinker), SLOW);
    start_playing(128 * KILOBYTE, 32768);
    assert_int_equal(tier_of(game.thinker), FAST);
}

TEST(in_play_flats_and_composites_get_fast_ram_and_other_pinned_lumps_do_not)
{
    start_playing(128 * KILOBYTE, 0);
    assert_int_equal(tier_of(load(FLAT_BYTES, ZONE_TAG_STATIC)), FAST);
    assert_int_equal(tier_of(load(8192, ZONE_TAG_STATIC)), FAST);
    assert_int_equal(tier_of(load(3001, ZONE_TAG_STATIC)), SLOW);
}

TEST(a_full_screen_picture_gets_fast_ram_but_a_map_s_lump_of_its_size_does_not)
{
    enum { PICTURE_BYTES = 68168 };
    start_heap(256 * KILOBYTE, 4 * MEGABYTE, 0);
    start_up(usual_screen);
    allocate_screen(usual_screen);
    void *title = load(PICTURE_BYTES, ZONE_TAG_STATIC);
    assert_int_equal(tier_of(title), FAST);
    zone_free(game.heap, title);
    allocate(1000, ZONE_TAG_LEVEL);
    assert_int_equal(tier_of(load(PICTURE_BYTES, ZONE_TAG_STATIC)), SLOW);
    set_up_level();
    assert_int_equal(tier_of(load(PICTURE_BYTES, ZONE_TAG_STATIC)), FAST);
}

TEST(a_flat_that_is_used_once_is_promoted_and_a_patch_is_not)
{
    start_playing(128 * KILOBYTE, 0);
    void *filler = occupy_pool(game.heap, FAST);
    void **lumps = &game.lumps[game.lump_count];
    load(FLAT_BYTES, ZONE_TAG_CACHE);
    load(FLAT_BYTES + 4, ZONE_TAG_CACHE);
    zone_free(game.heap, filler);
    for (int frame = 0; frame <= 100; frame++) {
        if (frame == 100) {
            release(lumps[0]);
            release(lumps[1]);
        }
        zone_upkeep(game.heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    assert_int_equal(tier_of(lumps[0]), FAST);
    assert_int_equal(tier_of(lumps[1]), SLOW);
}

/* The sizes that the policy looks for come at any time, with any tag. */
TEST(an_engine_with_another_order_loses_no_data_and_no_memory)
{
    static const size_t sizes[] = {0,    1,    24,   25,   400,   500,   500,
                                   2560, 4096, 8192, 8704, 10240, 41000, 64000};
    static const int tags[] = {1, 1, 1, 1, 2, ZONE_TAG_CACHE, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL + 1};
    for (uint32_t seed = 1; seed <= 200; seed++) {
        uint32_t random = seed * 2654435761U;
        void *blocks[60] = {NULL};
        size_t filled[COUNT_OF(blocks)];
        start_heap(96 * KILOBYTE, 256 * KILOBYTE, seed % 2 * 4096);
        for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
            const size_t size = sizes[next_random(&random) % COUNT_OF(sizes)];
            /* Level blocks end the start-up, so they come late. */
            const int tag = tags[next_random(&random) % (COUNT_OF(tags) - (i < seed % 40 ? 2 : 0))];
            const bool owned = tag == ZONE_TAG_CACHE || next_random(&random) % 2;
            const size_t room = zone_get_stats(game.heap, ZONE_ALL_POOLS).largest_possible;
            blocks[i] = zone_alloc(game.heap, size, tag, owned ? &blocks[i] : NULL);
            assert_true(blocks[i] != NULL || size + MAX_OVERHEAD > room);
            filled[i] = size < PATTERN_MAX_BYTES ? size : PATTERN_MAX_BYTES;
            if (blocks[i] != NULL) {
                write_pattern(blocks[i], filled[i], i);
            }
        }
        for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
            if (blocks[i] != NULL) {
                assert_pattern(blocks[i], filled[i], i);
            }
        }
        assert_sound(game.heap);
    }
}

/* It copies the colormap, keeps its sounds but no screen in the zone, and has a blockmap lump. */
TEST(linuxdoom_gets_fast_ram_for_its_colormap_and_nodes_but_not_its_sounds)
{
    start_heap((size_t)200 * 1024, (size_t)2048 * 1024, 0);
    allocate(12000, ZONE_TAG_STATIC);
    assert_int_equal(tier_of(allocate(COLORMAP_BYTES + 255, ZONE_TAG_STATIC)), FAST);
    for (size_t sound = 0; sound < 4; sound++) {
        assert_int_equal(tier_of(allocate(9000 + sound, ZONE_TAG_STATIC)), SLOW);
    }
    for (int level = 0; level < 2; level++) {
        zone_free_tags(game.heap, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
        load(4000, ZONE_TAG_LEVEL);
        for (int array = LINKS; array < ARRAYS; array++) {
            const bool is_hot = array == VERTEXES || array == SUBSECTORS || array == NODES;
            assert_int_equal(tier_of(allocate(2000, ZONE_TAG_LEVEL)), is_hot ? FAST : SLOW);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_buffer_and_colormap_get_a_fast_pool_that_holds_little_else),
        cmocka_unit_test(so_does_the_frame_buffer_of_an_engine_that_loads_no_lump),
        cmocka_unit_test(so_does_a_frame_buffer_that_comes_after_the_first_level),
        cmocka_unit_test(a_large_frame_buffer_is_known_without_a_status_bar_before_it),
        cmocka_unit_test(of_the_start_up_tables_only_the_index_of_textures_gets_a_middling_pool),
        cmocka_unit_test(a_level_s_arrays_come_into_fast_ram_hottest_first),
        cmocka_unit_test(each_level_is_placed_as_the_first_was),
        cmocka_unit_test(map_objects_get_a_small_fast_pool_only_behind_a_cache),
        cmocka_unit_test(in_play_flats_and_composites_get_fast_ram_and_other_pinned_lumps_do_not),
        cmocka_unit_test(a_full_screen_picture_gets_fast_ram_but_a_map_s_lump_of_its_size_does_not),
        cmocka_unit_test(a_flat_that_is_used_once_is_promoted_and_a_patch_is_not),
        cmocka_unit_test(an_engine_with_another_order_loses_no_data_and_no_memory),
        cmocka_unit_test(linuxdoom_gets_fast_ram_for_its_colormap_and_nodes_but_not_its_sounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
