/* Asset loaders that know nothing of DOOM: how often they load, and how much the heap copies. */
#include "large_arena.h"
#include "zonekit/doom.h"

#include <string.h>

#define ASSET_BYTES (8 * KILOBYTE)

enum { MAX_ASSETS = 400 };

typedef enum loader { AS_CACHE, PINNED_WHILE_FILLED, WITH_SCRATCH_BLOCK, LOADER_COUNT } loader;

static void *assets[MAX_ASSETS];
static size_t loads;

static zone_heap *start(void)
{
    memset(assets, 0, sizeof assets);
    loads = 0;
    return fixture_start();
}

static void use(zone_heap *heap, size_t asset, size_t size, loader way)
{
    if (assets[asset] || way == AS_CACHE) {
        loads += look_up(heap, &assets[asset], size, (uint32_t)asset);
        return;
    }
    loads++;
    assert_non_null(zone_alloc(heap, size, ZONE_TAG_STATIC, &assets[asset]));
    if (way == WITH_SCRATCH_BLOCK) {
        zone_free(heap, zone_alloc(heap, KILOBYTE, ZONE_TAG_STATIC, NULL));
    }
    write_pattern(assets[asset], size, (uint32_t)asset);
    assert_int_equal(zone_change_tag(heap, assets[asset], ZONE_TAG_CACHE), ZONE_OK);
}

static void assert_all_loaded(zone_heap *heap, size_t count)
{
    for (uint32_t asset = 0; asset < count; asset++) {
        assert_non_null(assets[asset]);
        assert_pattern(assets[asset], ASSET_BYTES, asset);
    }
    assert_sound(heap);
}

static void purge_once_and_empty(zone_heap *heap)
{
    for (size_t asset = 0; fixture.purges == 0; asset++) {
        look_up(heap, &assets[asset], 64 * KILOBYTE, 0);
    }
    zone_free_tags(heap, 1, ZONE_TAG_MAX);
}

TEST(a_heap_that_once_had_to_purge_loads_each_asset_once)
{
    for (loader way = 0; way < LOADER_COUNT; way++) {
        reset_large(MEGABYTE, 0);
        zone_heap *heap = start();
        purge_once_and_empty(heap);
        for (int frame = 0; frame < 1000; frame++) {
            for (size_t asset = 0; asset < 20; asset++) {
                use(heap, asset, ASSET_BYTES, way);
            }
            zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
        assert_int_equal(loads, 20);
        assert_all_loaded(heap, 20);
    }
}

TEST(preloaded_assets_stay_while_there_is_room)
{
    for (loader way = 0; way < LOADER_COUNT; way++) {
        reset_large(256 * KILOBYTE, 8 * MEGABYTE);
        zone_heap *heap = start();
        for (size_t asset = 0; asset < 200; asset++) {
            use(heap, asset, ASSET_BYTES, way);
        }
        for (int frame = 0; frame < 1000; frame++) {
            zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
        assert_all_loaded(heap, 200);
    }
}

TEST(a_scan_that_fits_loads_each_asset_once_and_moves_little)
{
    enum { ASSETS = MEGABYTE * 9 / 10 / ASSET_BYTES, USES_PER_FRAME = 10, USES = 30000 };
    for (loader way = 0; way < LOADER_COUNT; way++) {
        reset_large(256 * KILOBYTE, 768 * KILOBYTE);
        zone_heap *heap = start();
        for (size_t i = 1; i <= USES; i++) {
            use(heap, i % ASSETS, ASSET_BYTES, way);
            if (i % USES_PER_FRAME == 0) {
                zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
            }
        }
        assert_in_range(loads, ASSETS, ASSETS + ASSETS / 10);
        /* No asset deserves the fast pool more than another, so each move is wasted. */
        assert_in_range(fixture.moved_bytes, 0, USES * ASSET_BYTES / 20);
        assert_all_loaded(heap, ASSETS);
    }
}

/* Skewed uses of assets that come to 1.6 MB. Returns the bytes that upkeep copied. */
static size_t use_at_random(zone_heap *heap, loader way)
{
    uint32_t random = 7;
    size_t used = 0;
    size_t copied = 0;
    for (int frame = 0; frame < 1000; frame++) {
        for (int i = 0; i < 12; i++) {
            const size_t range = 1 + next_random(&random) % MAX_ASSETS;
            const size_t asset = next_random(&random) % range;
            const size_t size = 200 + asset * 977 % 8000;
            use(heap, asset, size, way);
            used += size + MAX_OVERHEAD;
        }
        copied += zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        assert_in_range(fixture.moved_bytes, 0, used / 4);
    }
    assert_sound(heap);
    return copied;
}

TEST(how_a_block_was_filled_makes_no_difference)
{
    for (size_t fast = 0; fast <= 256 * KILOBYTE; fast += 256 * KILOBYTE) {
        size_t loads_as_cache = 0;
        for (loader way = 0; way < LOADER_COUNT; way++) {
            reset_large(fast ? fast : MEGABYTE, fast ? MEGABYTE - fast : 0);
            use_at_random(start(), way);
            loads_as_cache = way == AS_CACHE ? loads : loads_as_cache;
            assert_in_range(loads, loads_as_cache * 9 / 10, loads_as_cache * 11 / 10);
            assert_true(fixture.purges > 0);
        }
    }
}

static zone_heap *start_pair(size_t first_size, size_t second_size, uint32_t second_cycles)
{
    reset_large(first_size, second_size);
    fixture.pools[0].cycles = 1;
    fixture.pools[1].cycles = second_cycles;
    return start();
}

TEST(banks_serve_as_one_pool_does)
{
    reset_large(1216 * KILOBYTE, 0);
    use_at_random(start(), AS_CACHE);
    const size_t loads_in_one = loads;
    assert_int_equal(use_at_random(start_pair(576 * KILOBYTE, 640 * KILOBYTE, 1), AS_CACHE), 0);
    assert_in_range(loads, MAX_ASSETS, loads_in_one * 11 / 10);
}

TEST(nothing_moves_between_banks_that_have_room)
{
    use_at_random(start_pair(128 * KILOBYTE, 2 * MEGABYTE, 1), AS_CACHE);
    assert_int_equal(fixture.moves + fixture.purges, 0);
    /* As tiers, the same pools are worth it. */
    assert_true(use_at_random(start_pair(128 * KILOBYTE, 2 * MEGABYTE, 10), AS_CACHE) > 0);
}

TEST(a_small_request_does_not_slide_a_pool_of_cache)
{
    enum { LUMP_BYTES = 64 * KILOBYTE, HOLE_BYTES = 4 * KILOBYTE };
    static const size_t sizes[] = {16, HOLE_BYTES + 500, 100000};
    for (size_t i = 0; i < COUNT_OF(sizes) * 3; i++) {
        void *hole = NULL;
        reset_large(8 * MEGABYTE, 0);
        zone_heap *heap = start();
        /* The hole comes first, in the middle or last. */
        const size_t count = zone_get_stats(heap, 0).largest_free / (LUMP_BYTES + MAX_OVERHEAD);
        for (size_t asset = 0; asset < count; asset++) {
            if (asset == (count - 1) * (i % 3) / 2) {
                look_up(heap, &hole, HOLE_BYTES, 0);
            }
            look_up(heap, &assets[asset], LUMP_BYTES, 0);
        }
        look_up(heap, &assets[count], zone_get_stats(heap, 0).largest_free, 0);
        zone_free(heap, hole);
        fixture.moved_bytes = 0;

        assert_non_null(zone_alloc(heap, sizes[i / 3], ZONE_TAG_STATIC, NULL));
        assert_in_range(fixture.moved_bytes, 0, 32 * KILOBYTE + 4 * sizes[i / 3]);
        assert_true(sizes[i / 3] > HOLE_BYTES || fixture.purges == 0);
        assert_sound(heap);
    }
}

TEST(a_large_scratch_buffer_in_every_frame_does_not_keep_cache_moving)
{
    enum { ASSETS = 80, DEAD_ASSETS = 200 };
    for (size_t variant = 0; variant < 4; variant++) {
        uint32_t random = 1;
        const size_t fast = variant % 2 * 256 * KILOBYTE;
        reset_large(fast ? fast : MEGABYTE, fast ? MEGABYTE - fast : 0);
        zone_heap *heap = start();
        for (size_t dead = 0; dead < variant / 2 * DEAD_ASSETS; dead++) {
            use(heap, ASSETS + dead, ASSET_BYTES, AS_CACHE);
        }
        loads = fixture.moved_bytes = 0;
        for (int frame = 0; frame < 1000; frame++) {
            for (size_t asset = 0; asset < ASSETS; asset++) {
                use(heap, asset, ASSET_BYTES, AS_CACHE);
            }
            const size_t size = 50 * KILOBYTE + next_random(&random) % (100 * KILOBYTE);
            void *scratch = zone_alloc(heap, size, ZONE_TAG_STATIC, NULL);
            assert_non_null(scratch);
            zone_free(heap, scratch);
            zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
        assert_in_range(loads, ASSETS, ASSETS + ASSETS / 10);
        assert_in_range(fixture.moved_bytes, 0, MEGABYTE);
    }
}

/* Where each asset lies, as on_evict tells it; and each pool when it was empty. */
static zone_block_info places[MAX_ASSETS];
static zone_block_info empty_pools[2];
static bool in_upkeep;

static bool note_empty_pool(void *context, const zone_block_info *block)
{
    (void)context;
    empty_pools[block->pool] = *block;
    return true;
}

static bool is_vacant(size_t pool, size_t offset, size_t span)
{
    for (const zone_block_info *place = places; place < places + MAX_ASSETS; place++) {
        if (place->span != 0 && place->pool == pool && place->offset < offset + span &&
            offset < place->offset + place->span) {
            return false;
        }
    }
    return offset + span <= empty_pools[pool].offset + empty_pools[pool].span;
}

static void refuse_needless_purge(void *context, const zone_block_info *from,
                                  const zone_block_info *to)
{
    (void)context;
    if (!to && in_upkeep) {
        const size_t other = 1 - from->pool;
        assert_false(is_vacant(other, empty_pools[other].offset, from->span));
        for (const zone_block_info *place = places; place < places + MAX_ASSETS; place++) {
            assert_false(place->span != 0 && place->pool == other &&
                         is_vacant(other, place->offset + place->span, from->span));
        }
        fixture.purges++;
    }
    places[from->owner - assets] = to ? *to : (zone_block_info){0};
}

TEST(upkeep_counts_the_room_that_its_own_purges_make)
{
    size_t purges = 0;
    for (uint32_t trial = 0; trial < 100; trial++) {
        uint32_t random = 1 + trial * 2654435761U;
        size_t sizes[MAX_ASSETS];
        for (size_t asset = 0; asset < MAX_ASSETS; asset++) {
            const uint32_t noise = next_random(&random);
            sizes[asset] = noise % 8 ? 500 + noise / 8 % 4000 : 20000 + noise / 8 % 20000;
        }
        reset_large(128 * KILOBYTE, 256 * KILOBYTE);
        fixture.config.on_evict = refuse_needless_purge;
        zone_heap *heap = start();
        memset(places, 0, sizeof places);
        zone_walk(heap, note_empty_pool, NULL);
        for (size_t frame = 0; frame < 400; frame++) {
            in_upkeep = false;
            for (int i = 0; i < 12; i++) {
                const size_t asset = frame / 20 * 17 + next_random(&random) % 16;
                use(heap, asset, sizes[asset], AS_CACHE);
                places[asset] = info_of(heap, assets[asset]);
            }
            in_upkeep = true;
            zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
        purges += fixture.purges;
    }
    assert_true(purges > 0);
}

TEST(pinned_blocks_get_past_thousands_of_small_ones)
{
    static void *crumbs[10000];
    zone_heap *heap = crumbled_heap(crumbs, COUNT_OF(crumbs), NULL);
    for (size_t i = 0; i < COUNT_OF(crumbs) / 10; i += 2) {
        assert_int_equal(zone_change_tag(heap, crumbs[i], ZONE_TAG_LEVEL), ZONE_OK);
    }
    assert_int_equal(fill_heap(heap, 500, ZONE_TAG_LEVEL, NULL, 20), 20);
    assert_int_equal(fixture.purges, 0);
    assert_sound(heap);
}

TEST(cache_finds_room_beyond_a_thousand_blocks_that_were_pinned)
{
    static void *crumbs[2000];
    void *newcomer = NULL;
    zone_heap *heap = crumbled_heap(crumbs, COUNT_OF(crumbs), NULL);
    for (size_t i = 0; i < COUNT_OF(crumbs) / 2; i += 2) {
        assert_int_equal(zone_change_tag(heap, crumbs[i], ZONE_TAG_LEVEL), ZONE_OK);
    }
    assert_non_null(zone_alloc(heap, zone_get_stats(heap, 0).largest_free, 1, NULL));
    assert_non_null(zone_alloc(heap, 24, ZONE_TAG_CACHE, &newcomer));
    assert_int_equal(fixture.purges, 1);
    assert_sound(heap);
}

TEST(the_only_run_among_thousands_of_blocks_is_found_before_a_call_fails)
{
    enum { RUN_BLOCKS = 40, REQUEST_BYTES = 24 * RUN_BLOCKS };
    static void *crumbs[20000];
    for (size_t trial = 0; trial < 6; trial++) {
        const size_t run = 1000 + trial / 2 * 9000;
        zone_heap *heap = crumbled_heap(crumbs, COUNT_OF(crumbs), NULL);
        assert_non_null(zone_alloc(heap, zone_get_stats(heap, 0).largest_free, 1, NULL));
        for (size_t i = run; i <= run + RUN_BLOCKS; i++) {
            assert_int_equal(zone_change_tag(heap, crumbs[i], ZONE_TAG_CACHE), ZONE_OK);
        }
        zone_upkeep(heap, 0);
        if (trial % 2) {
            /* The run holds this only together with the block itself. */
            const size_t span = info_of(heap, crumbs[run]).span;
            assert_non_null(
                zone_realloc(heap, crumbs[run + RUN_BLOCKS + 1], (RUN_BLOCKS + 1) * span));
        } else {
            assert_non_null(zone_alloc(heap, REQUEST_BYTES, ZONE_TAG_STATIC, NULL));
        }
        assert_sound(heap);
    }
}

TEST(a_pinned_block_goes_round_the_last_look_up_among_thousands_of_small_ones)
{
    static void *crumbs[10000];
    for (int doom = 0; doom < 2; doom++) {
        zone_heap *heap = crumbled_heap(crumbs, COUNT_OF(crumbs), doom ? &zone_doom_policy : NULL);
        for (size_t i = COUNT_OF(crumbs); i-- > 0;) {
            assert_int_equal(zone_change_tag(heap, crumbs[i], ZONE_TAG_CACHE), ZONE_OK);
        }
        void *const kept = crumbs[0];
        assert_non_null(zone_alloc(heap, 5000, ZONE_TAG_STATIC, NULL));
        assert_ptr_equal(crumbs[0], kept);
        assert_true(doom || fixture.purges == 0);
        assert_sound(heap);
    }
}

/* The model's pools are too small to come near this bound. */
TEST(no_allocation_copies_more_than_its_bound)
{
    static void *pinned[16];
    for (uint32_t seed = 1; seed <= 4; seed++) {
        uint32_t random = seed;
        reset_large(MEGABYTE, seed % 2 * 2 * MEGABYTE);
        fixture.config.policy = seed > 2 ? &zone_doom_policy : NULL;
        zone_heap *heap = start();
        memset(pinned, 0, sizeof pinned);
        for (int step = 1; step <= 5000; step++) {
            const size_t asset = next_random(&random) % MAX_ASSETS;
            const size_t size = 16 + (asset * 7919 % 60000 >> asset % 4 * 2);
            const size_t moved_before = fixture.moved_bytes;
            if (step % 4 == 0) {
                void **owner = &pinned[asset % COUNT_OF(pinned)];
                zone_free(heap, *owner);
                assert_non_null(zone_alloc(heap, size, ZONE_TAG_STATIC, owner));
            } else {
                look_up(heap, &assets[asset], size, 0);
            }
            assert_in_range(fixture.moved_bytes - moved_before, 0, 32 * KILOBYTE + 4 * size);
            if (step % 50 == 0) {
                zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
            }
        }
        assert_true(fixture.moves > 0 && fixture.purges > 0);
    }
}

/* As doomgeneric does for a screenshot: it keeps the palette's address across the allocation. */
TEST(a_block_just_looked_up_stays_through_a_large_allocation)
{
    enum { PALETTE_BYTES = 10752, SCREENSHOT_BYTES = 129000, PALETTE = MAX_ASSETS - 1 };
    for (uint32_t trial = 0; trial < 200; trial++) {
        uint32_t random = 1 + trial * 2654435761U;
        reset_large(400 * KILOBYTE, trial % 2 * 300 * KILOBYTE);
        fixture.config.policy = trial & 2 ? &zone_doom_policy : NULL;
        zone_heap *heap = start();
        for (uint32_t step = 0; step < 400; step++) {
            const size_t asset = next_random(&random) % 150;
            use(heap, asset, 100 + asset * 977 % 12000, AS_CACHE);
            if (step == trial * 2) {
                use(heap, PALETTE, PALETTE_BYTES, AS_CACHE);
            }
            if (step % 40 == 0) {
                zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
            }
        }
        use(heap, PALETTE, PALETTE_BYTES, AS_CACHE); /* loaded again, if it has gone */
        const void *const palette = assets[PALETTE];
        assert_non_null(zone_alloc(heap, SCREENSHOT_BYTES, ZONE_TAG_STATIC, NULL));
        assert_ptr_equal(assets[PALETTE], palette);
        assert_pattern(palette, PALETTE_BYTES, PALETTE);
    }
}

TEST(one_idle_run_is_found_among_a_thousand_blocks_in_use)
{
    enum { BLOCKS = 1000, BLOCK_BYTES = 200, IDLE_BLOCKS = 4 };
    static void *lumps[BLOCKS];
    for (size_t trial = 0; trial < 60; trial++) {
        const size_t idle = trial * 83 % (BLOCKS - IDLE_BLOCKS);
        void *newcomer = NULL;
        zone_heap *heap = large_heap(256 * KILOBYTE, 0);
        zone_upkeep(heap, 0);
        for (size_t i = 0; i < BLOCKS; i++) {
            assert_non_null(zone_alloc(heap, BLOCK_BYTES, ZONE_TAG_CACHE, &lumps[i]));
        }
        look_up(heap, &newcomer, zone_get_stats(heap, 0).largest_free, 0);
        assert_int_equal(zone_change_tag(heap, newcomer, ZONE_TAG_STATIC), ZONE_OK);
        zone_upkeep(heap, 0);
        zone_upkeep(heap, 0);
        for (size_t i = 0; i < BLOCKS; i++) {
            assert_false(i - idle >= IDLE_BLOCKS && look_up(heap, &lumps[i], BLOCK_BYTES, 0));
        }

        void *owner = NULL;
        const int tag = trial % 3 ? ZONE_TAG_LEVEL : ZONE_TAG_CACHE;
        assert_non_null(zone_alloc(heap, 1 + trial % 7 * 100, tag, &owner));
        for (size_t i = 0; i < BLOCKS; i++) {
            assert_true(lumps[i] || i - idle < IDLE_BLOCKS);
        }
    }
}

/* A block has few bits for its age, so the count must wrap or stop near some power of two. */
TEST(cache_stays_idle_however_long_it_goes_unused)
{
    for (size_t frames = 4; frames <= 65536; frames *= 2) {
        reset_large(64 * KILOBYTE, 0);
        zone_heap *heap = start();
        zone_upkeep(heap, 0);
        const size_t count = fill_heap(heap, 4000, ZONE_TAG_CACHE, assets, MAX_ASSETS);
        for (size_t frame = 0; frame < frames; frame++) {
            zone_upkeep(heap, 0);
        }
        for (size_t asset = 0; asset < count / 2; asset++) {
            use(heap, asset, 4000, AS_CACHE);
        }
        zone_upkeep(heap, 0);
        for (size_t asset = count; asset < count + count / 2; asset++) {
            use(heap, asset, 4000, AS_CACHE);
        }
        for (size_t asset = 0; asset < count / 2; asset++) {
            assert_non_null(assets[asset]);
        }
    }
}

/* Retags a few assets, or pins and releases them. The same `random` makes the same calls. */
static void use_some(zone_heap *heap, uint32_t random)
{
    for (int i = 0; i < 10; i++) {
        const uint32_t range = 1 + next_random(&random) % 120;
        void *block = assets[next_random(&random) % range];
        if (next_random(&random) % 3 == 0 && block) {
            assert_int_equal(zone_change_tag(heap, block, ZONE_TAG_STATIC), ZONE_OK);
        }
        assert_true(!block || zone_change_tag(heap, block, ZONE_TAG_CACHE) == ZONE_OK);
    }
}

/* A digest of where every asset lay after each step, if each step's uses are made `times` over. */
static uint64_t digest_of_places(uint32_t trial, const zone_policy *policy, int times)
{
    uint32_t random = 1 + trial * 2654435761U;
    uint64_t digest = 0;
    reset_large(64 * KILOBYTE, 192 * KILOBYTE);
    fixture.pools[1].cache_size = trial % 3 == 0 ? 16 * KILOBYTE : 0;
    fixture.config.policy = policy;
    zone_heap *heap = start();
    for (int step = 1; step <= 1500; step++) {
        const size_t missed = next_random(&random) % 120;
        use(heap, missed, 100 + missed * 977 % 6000, (loader)(missed % LOADER_COUNT));
        next_random(&random);
        for (int i = 0; i < times; i++) {
            use_some(heap, random);
        }
        if (trial % 4 != 0 && step % 3 == 0) {
            zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
        }
        for (size_t asset = 0; asset < MAX_ASSETS; asset++) {
            digest = (digest ^ (uintptr_t)assets[asset]) * 0x100000001B3U;
        }
    }
    assert_true(fixture.moves > 0 && fixture.purges > 0);
    return digest;
}

/* A replay relies on this, as a trace leaves out such repeats. */
TEST(repeating_retags_or_pins_within_a_frame_changes_no_place)
{
    for (uint32_t trial = 0; trial < 48; trial++) {
        const zone_policy habitual = {.habits = trial * 11 % (2 * ZONE_CHECK_POINTERS)};
        const zone_policy *const policies[] = {NULL, &zone_doom_policy, &habitual};
        const zone_policy *policy = policies[trial / 16];
        assert_int_equal(digest_of_places(trial, policy, 3), digest_of_places(trial, policy, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_that_once_had_to_purge_loads_each_asset_once),
        cmocka_unit_test(preloaded_assets_stay_while_there_is_room),
        cmocka_unit_test(a_scan_that_fits_loads_each_asset_once_and_moves_little),
        cmocka_unit_test(how_a_block_was_filled_makes_no_difference),
        cmocka_unit_test(banks_serve_as_one_pool_does),
        cmocka_unit_test(nothing_moves_between_banks_that_have_room),
        cmocka_unit_test(a_small_request_does_not_slide_a_pool_of_cache),
        cmocka_unit_test(a_large_scratch_buffer_in_every_frame_does_not_keep_cache_moving),
        cmocka_unit_test(upkeep_counts_the_room_that_its_own_purges_make),
        cmocka_unit_test(pinned_blocks_get_past_thousands_of_small_ones),
        cmocka_unit_test(cache_finds_room_beyond_a_thousand_blocks_that_were_pinned),
        cmocka_unit_test(the_only_run_among_thousands_of_blocks_is_found_before_a_call_fails),
        cmocka_unit_test(a_pinned_block_goes_round_the_last_look_up_among_thousands_of_small_ones),
        cmocka_unit_test(no_allocation_copies_more_than_its_bound),
        cmocka_unit_test(a_block_just_looked_up_stays_through_a_large_allocation),
        cmocka_unit_test(one_idle_run_is_found_among_a_thousand_blocks_in_use),
        cmocka_unit_test(cache_stays_idle_however_long_it_goes_unused),
        cmocka_unit_test(repeating_retags_or_pins_within_a_frame_changes_no_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
