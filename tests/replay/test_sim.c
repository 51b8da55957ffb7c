/* Most cases use the classic allocator, whose placements can be worked out by hand. */
#include <malloc.h>

#include "script.h"

#include "common/board/options.h"
#include "zonereplay/sim/sim.h"

static const char trace[] = "test.ztrace";
static results run;

static sim_config config_of(const char *pools, sim_allocator allocator)
{
    sim_config config = {.allocator = allocator, .upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES};
    failure why;
    board_default(&config.board);
    assert_true(board_set_pools(&config.board, pools, &why));
    return config;
}

static void replay_with(const sim_config *config, sim_scope scope)
{
    failure why = {""};
    results_free(&run);
    scope.trace = trace;
    sim_run(&scope, config, 1, &run, &why);
    assert_string_equal(why.text, "");
}

static void replay(const char *pools, sim_allocator allocator, sim_scope scope)
{
    const sim_config config = config_of(pools, allocator);
    replay_with(&config, scope);
}

static const sim_scope whole = {0};

/* Three lumps of 1000 bytes take turns. */
static void write_rotation(uint32_t turns)
{
    script_begin(trace, NULL);
    script_lump(1, 1000, "A");
    script_lump(2, 1000, "B");
    script_lump(3, 1000, "C");
    for (uint32_t use = 0; use < 3 * turns; use++) {
        script_use(1 + use % 3, CACHE);
    }
    script_frames(1);
    script_end();
}

TEST(one_trace_gives_each_budget_its_own_loads)
{
    write_rotation(100);
    replay("4K", SIM_CLASSIC, whole);
    assert_int_equal(run.total.loads, 3);
    replay("2500", SIM_CLASSIC, whole);
    assert_int_equal(run.total.loads, 300);
    assert_int_equal(run.total.load_bytes, 300000);
    assert_int_equal(run.total.purges, 298);
}

TEST(a_rebuild_reloads_what_it_is_made_of)
{
    const trace_step steps[] = {{.id = 1, .tag = CACHE, .counts.of[ACCESS_READ_8] = 30},
                                {.id = 2, .counts.of[ACCESS_WRITE_8] = 50}};
    const trace_object composite = {.size = 500,
                                    .owned = true,
                                    .rebuilt = true,
                                    .fill_tag = STATIC,
                                    .rest_tag = CACHE,
                                    .step_count = 2,
                                    .steps = steps};
    script_begin(trace, NULL);
    script_lump(1, 400, "PATCH");
    script_event((trace_event){.kind = TRACE_DEFINE, .id = 2, .object = &composite});
    script_use(2, 0);
    script_use(2, 0);
    script_event((trace_event){.kind = TRACE_FREE_TAGS, .tag = CACHE, .value = CACHE});
    script_use(2, 0);
    script_end();
    replay("8K", SIM_ZONE, whole);
    assert_int_equal(run.total.rebuilds, 2);
    assert_int_equal(run.total.loads, 2);
    assert_int_equal(run.accesses, 2 * (400 / 4 + 30 + 50));
    assert_int_equal(run.peak_pinned_bytes, 500);
    assert_int_equal(run.pools[0].last.pinned_blocks, 0);
}

TEST(access_counts_hold_until_they_change_and_include_a_blocks_last_frame)
{
    script_begin(trace, NULL);
    script_alloc(1, 900, STATIC, "fast");
    script_alloc(2, 900, LEVEL, "slow");
    script_reads(1, 1000);
    script_reads(2, 10);
    script_frames(3);
    script_reads(2, 1);
    script_frames(2);
    script_free(2);
    script_frames(5);
    script_end();
    sim_config config = config_of("1K,1K", SIM_CLASSIC);
    config.want_objects = true;
    replay_with(&config, whole);
    assert_int_equal(run.slow_accesses, 3 * 10 + 3 * 1);
    assert_int_equal(run.pools[0].class_accesses[CLASS_STATIC], 10 * 1000);
    assert_int_equal(run.pools[1].class_accesses[CLASS_LEVEL], 33);
    assert_int_equal(run.objects.items[0].accesses, 10 * 1000);
    assert_int_equal(run.objects.items[1].slow_accesses, 33);
    assert_close(run.objects.items[1].stall.slow_tier, run.stall.low.slow_tier);
}

TEST(a_cached_object_is_charged_where_it_lay_at_its_latest_use)
{
    script_begin(trace, NULL);
    script_lump(1, 400, "LUMP");
    script_use(1, CACHE);
    script_reads(1, 1000);
    script_alloc(2, 100, STATIC, "keeps the lump from the rover");
    script_alloc(3, 380, STATIC, "fills the rest");
    script_alloc(4, 400, STATIC, "takes the lump's place");
    script_frames(1);
    script_use(1, CACHE);
    script_frames(1);
    script_end();
    replay("1K,1K", SIM_CLASSIC, whole);
    assert_int_equal(run.accesses, 2 * (100 + 1000));
    assert_int_equal(run.slow_accesses, 100 + 1000);
}

TEST(an_object_used_in_two_pools_in_one_frame_is_charged_by_its_uses)
{
    script_begin(trace, NULL);
    script_lump(1, 400, "LUMP");
    for (int use = 0; use < 90; use++) {
        script_use(1, CACHE);
    }
    script_alloc(2, 100, STATIC, "keeps the lump from the rover");
    script_alloc(3, 380, STATIC, "fills the rest");
    script_alloc(4, 400, STATIC, "takes the lump's place");
    for (int use = 0; use < 10; use++) {
        script_use(1, CACHE);
    }
    script_reads(1, 5000);
    script_frames(1);
    script_end();
    replay("1K,1K", SIM_CLASSIC, whole);
    assert_int_equal(run.accesses, 2 * 100 + 5000);
    assert_int_equal(run.slow_accesses, 100 + 500);
}

TEST(resizing_changes_what_is_pinned)
{
    script_begin(trace, NULL);
    script_alloc(1, 1000, STATIC, "grows");
    script_alloc(2, 100, STATIC, "in its way");
    script_event((trace_event){.kind = TRACE_RESIZE, .id = 1, .value = 5000});
    script_end();
    for (sim_allocator allocator = SIM_ZONE; allocator <= SIM_CLASSIC; allocator++) {
        replay("16K", allocator, whole);
        assert_int_equal(run.peak_pinned_bytes, 5100);
        replay("4K", allocator, whole);
        assert_int_equal(run.failure.size, 5000);
    }
}

/* BIG needs 3000 bytes and lasts frames 2 to 4; the two visits to SMALL need 1000. */
static void write_levels(void)
{
    script_begin(trace, NULL);
    script_alloc(1, 500, STATIC, "start-up");
    script_level("SMALL");
    script_alloc(2, 1000, LEVEL, "small");
    script_alloc(3, 100, STATIC, "once, on first need");
    script_reads(2, 7);
    script_frames(2);
    script_level("BIG");
    script_alloc(2, 3000, LEVEL, "big");
    script_reads(2, 100);
    script_frames(3);
    script_level("SMALL");
    script_alloc(2, 1000, LEVEL, "small");
    script_frames(1);
    script_end();
}

TEST(a_failure_says_where_and_why)
{
    write_levels();
    replay("3500", SIM_CLASSIC, whole);
    assert_false(run.fits);
    assert_int_equal(run.frames, 2);
    assert_int_equal(run.accesses, 2 * 7);
    assert_int_equal(run.pools[0].class_accesses[CLASS_LEVEL], 2 * 7);
    assert_int_equal(run.failure.frame, 2);
    assert_int_equal(run.failure.size, 3000);
    assert_int_equal(run.failure.cause, ZONE_FULL);
    assert_string_equal(run.failure.level, "BIG");
    assert_string_equal(run.failure.site, "big");
}

TEST(pools_too_small_for_the_heap_itself_do_not_fit)
{
    write_levels();
    for (sim_allocator allocator = SIM_ZONE; allocator <= SIM_CLASSIC; allocator++) {
        replay("16", allocator, whole);
        assert_int_equal(run.failure.cause, ZONE_TOO_LARGE);
    }
}

TEST(a_level_can_be_judged_although_another_does_not_fit)
{
    write_levels();
    replay("3500", SIM_CLASSIC, (sim_scope){.level = "small"});
    assert_true(run.fits);
    assert_int_equal(run.frames, 3);
    assert_int_equal(run.peak_pinned_bytes, 1600);
    assert_int_equal(run.failures_elsewhere, 1);
    replay("3500", SIM_CLASSIC, (sim_scope){.level = "BIG"});
    assert_false(run.fits);
    replay("400", SIM_CLASSIC, (sim_scope){.level = "SMALL"});
    assert_string_equal(run.failure.site, "start-up");
}

TEST(a_range_of_frames_counts_only_those_but_must_be_reached)
{
    write_levels();
    replay("16K", SIM_ZONE, (sim_scope){.first_frame = 3, .frame_count = 2});
    assert_int_equal(run.frames, 2);
    assert_int_equal(run.accesses, 200);
    assert_int_equal(run.peak_pinned_bytes, 3600);
    replay("3500", SIM_CLASSIC, (sim_scope){.frame_count = 2});
    assert_true(run.fits);
    replay("3500", SIM_CLASSIC, (sim_scope){.first_frame = 5});
    assert_false(run.fits);
}

TEST(repeats_play_the_levels_again_but_not_what_happens_once)
{
    write_levels();
    replay("16K", SIM_ZONE, whole);
    const uint64_t accesses = run.accesses;
    replay("16K", SIM_ZONE, (sim_scope){.repeats = 50});
    assert_true(run.fits);
    assert_int_equal(run.frames, 50 * 6);
    assert_int_equal(run.accesses, 50 * accesses);
    assert_int_equal(run.peak_pinned_bytes, 3600);
    assert_int_equal(run.pools[0].last.pinned_blocks, 3);
}

TEST(a_block_that_the_trace_cuts_short_does_not_live_on_in_the_next_pass)
{
    script_begin(trace, NULL);
    script_level("ONLY");
    script_alloc(1, 100, STATIC, "fade");
    script_alloc(2, 3000, STATIC, "fade");
    script_frames(2);
    script_free(2);
    script_frames(2);
    script_alloc(2, 3000, STATIC, "fade");
    script_frames(1);
    script_end();
    replay("4K", SIM_CLASSIC, (sim_scope){.repeats = 3});
    assert_true(run.fits);
    assert_int_equal(run.peak_pinned_bytes, 3100);
    assert_int_equal(run.pools[0].last.pinned_blocks, 2);
}

TEST(configurations_run_together_give_what_each_gives_alone)
{
    enum { COUNT = 9 };
    static sim_config configs[COUNT];
    static results together[COUNT];
    failure why;
    write_rotation(50);
    for (uint32_t i = 0; i < COUNT; i++) {
        configs[i] = config_of("1K", i % 2 == 0 ? SIM_ZONE : SIM_CLASSIC);
        configs[i].board.pools[0].size += 500 * i;
    }
    assert_true(sim_run(&(sim_scope){.trace = trace}, configs, COUNT, together, &why));
    for (size_t i = 0; i < COUNT; i++) {
        replay_with(&configs[i], whole);
        assert_int_equal(together[i].fits, run.fits);
        assert_int_equal(together[i].total.loads, run.total.loads);
        results_free(&together[i]);
    }
}

TEST(a_trace_with_many_blocks_is_shared_out_in_smaller_groups)
{
    enum { COUNT = 12, BLOCKS = 100000 };
    static sim_config configs[COUNT];
    static results together[COUNT];
    failure why;
    script_begin(trace, NULL);
    for (uint32_t id = 1; id <= BLOCKS; id++) {
        script_alloc(id, 8, STATIC, "small");
    }
    script_end();
    for (uint32_t i = 0; i < COUNT; i++) {
        configs[i] = config_of("4M", SIM_CLASSIC);
        configs[i].board.pools[0].size += 4 * i;
    }
    assert_true(sim_run(&(sim_scope){.trace = trace}, configs, COUNT, together, &why));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(together[i].headroom_bytes,
                         configs[i].board.pools[0].size - 32 - BLOCKS * 32);
        results_free(&together[i]);
    }
}

static void check_books(void *context, simulation *sim, const frame_record *frame)
{
    (void)frame;
    size_t count;
    const sim_block *blocks = sim_blocks(sim, &count);
    uint64_t used[2] = {0};
    for (size_t i = 0; i < count; i++) {
        used[blocks[i].pool] += blocks[i].span;
        if (i > 0 && blocks[i].pool == blocks[i - 1].pool) {
            assert_true(blocks[i - 1].offset + blocks[i - 1].span <= blocks[i].offset);
        }
    }
    for (size_t pool = 0; pool < COUNT_OF(used); pool++) {
        const zone_stats stats = sim_pool_stats(sim, pool);
        assert_int_equal(used[pool], stats.pinned_bytes + stats.cached_bytes);
    }
    ++*(uint64_t *)context;
}

static void write_busy_game(uint32_t frames)
{
    enum { LUMPS = 40 };
    uint32_t seed = 1;
    script_begin(trace, NULL);
    for (uint32_t id = 1; id <= LUMPS; id++) {
        script_lump(id, 100 * id, "LUMP");
    }
    for (uint32_t frame = 0; frame < frames; frame++) {
        seed = seed * 1664525 + 1013904223;
        const uint32_t id = 1 + (seed >> 16) % LUMPS;
        script_alloc(LUMPS + 1, 1 + (seed >> 8) % 3000, STATIC, "scratch");
        script_use(id, STATIC);
        script_use(id, CACHE);
        script_reads(id, seed >> 20);
        script_free(LUMPS + 1);
        script_frames(1);
    }
    script_end();
}

TEST(the_simulations_books_agree_with_the_allocators_own)
{
    write_busy_game(2000);
    for (sim_allocator allocator = SIM_ZONE; allocator <= SIM_CLASSIC; allocator++) {
        uint64_t frames = 0;
        uint64_t slow_accesses = 0;
        uint64_t loads = 0;
        const sim_observer observer = {.context = &frames, .on_frame = check_books};
        sim_config config = config_of("8K,24K", allocator);
        config.observer = &observer;
        config.want_objects = true;
        replay_with(&config, whole);
        assert_int_equal(frames, 2000);
        assert_true(run.total.purges > 0);
        for (size_t i = 0; i < run.objects.count; i++) {
            slow_accesses += run.objects.items[i].slow_accesses;
            loads += run.objects.items[i].loads;
        }
        assert_int_equal(slow_accesses, run.slow_accesses);
        assert_int_equal(loads, run.total.loads);
    }
}

/* Rows have the program's misses, with the fractions that the run's counts have yet to take. */
TEST(on_a_cached_board_the_objects_rows_sum_to_the_runs_figures)
{
    /* The last is mapped. It leaves out loading, when flash is also read for no object. */
    static const sim_scope scopes[] = {{.frame_count = 600},
                                       {.first_frame = 300, .frame_count = 300},
                                       {.first_frame = 300, .frame_count = 300}};
    for (size_t variant = 0; variant < 2 * COUNT_OF(scopes); variant++) {
        sim_config config = {.allocator = variant % 2 != 0 ? SIM_CLASSIC : SIM_ZONE,
                             .variant = {.mapped = variant / 2 == 2},
                             .upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES,
                             .want_objects = true};
        sim_scope scope = scopes[variant / 2];
        failure why;
        scope.trace = ZONEKIT_SOURCE_DIR "/traces/doom1.ztrace";
        assert_true(board_from_options(&config.board,
                                       &(board_options){ZONEKIT_SOURCE_DIR "/boards/esp32s3.ini",
                                                        "200K,900K",
                                                        {"cache.hit=2"},
                                                        .setting_count = 1},
                                       true, &why));
        results_free(&run);
        assert_true(sim_run(&scope, &config, 1, &run, &why) && run.fits);
        object_result sum = {0};
        for (const object_result *row = run.objects.items;
             row < run.objects.items + run.objects.count; row++) {
            sum.slow_accesses += row->slow_accesses;
            sum.line_fills += row->line_fills;
            stall_add(&sum.stall, &row->stall);
        }
        const double fills = (double)(run.total.memories[1].missed[BY_PROGRAM].fills +
                                      run.total.memories[2].missed[BY_PROGRAM].fills);
        assert_true(fills > 100000);
        assert_true(fabs(sum.line_fills - fills) < 2);
        assert_true(fabs(sum.stall.slow_tier - run.stall.low.slow_tier) <
                    (135 + 101 + 260) / 240e6);
        assert_int_equal(sum.slow_accesses, run.slow_accesses + run.mapped_accesses +
                                                run.total.memories[2].outside_accesses);
        assert_close(sum.stall.moves, run.stall.low.moves);
    }
}

static void note_heap_in_use(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    (void)sim;
    (void)tail;
    (void)failed;
    const struct mallinfo2 usage = mallinfo2();
    *(size_t *)context = usage.uordblks + usage.hblkhd;
}

static size_t bytes_to_replay(uint32_t frames)
{
    size_t bytes = 0;
    const sim_observer observer = {.context = &bytes, .on_end = note_heap_in_use};
    sim_config config = config_of("64K,64K", SIM_ZONE);
    config.observer = &observer;
    config.want_objects = true;
    write_busy_game(frames);
    replay_with(&config, whole);
    assert_int_equal(run.frames, frames);
    return bytes;
}

TEST(memory_does_not_grow_with_the_length_of_a_trace)
{
    const size_t bytes = bytes_to_replay(50000);
    if (bytes == 0) {
        skip(); /* a sanitizer has replaced malloc */
    }
    assert_in_range(bytes_to_replay(500000), 1, bytes + bytes / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_trace_gives_each_budget_its_own_loads),
        cmocka_unit_test(a_rebuild_reloads_what_it_is_made_of),
        cmocka_unit_test(access_counts_hold_until_they_change_and_include_a_blocks_last_frame),
        cmocka_unit_test(a_cached_object_is_charged_where_it_lay_at_its_latest_use),
        cmocka_unit_test(an_object_used_in_two_pools_in_one_frame_is_charged_by_its_uses),
        cmocka_unit_test(resizing_changes_what_is_pinned),
        cmocka_unit_test(a_failure_says_where_and_why),
        cmocka_unit_test(pools_too_small_for_the_heap_itself_do_not_fit),
        cmocka_unit_test(a_level_can_be_judged_although_another_does_not_fit),
        cmocka_unit_test(a_range_of_frames_counts_only_those_but_must_be_reached),
        cmocka_unit_test(repeats_play_the_levels_again_but_not_what_happens_once),
        cmocka_unit_test(a_block_that_the_trace_cuts_short_does_not_live_on_in_the_next_pass),
        cmocka_unit_test(configurations_run_together_give_what_each_gives_alone),
        cmocka_unit_test(a_trace_with_many_blocks_is_shared_out_in_smaller_groups),
        cmocka_unit_test(the_simulations_books_agree_with_the_allocators_own),
        cmocka_unit_test(on_a_cached_board_the_objects_rows_sum_to_the_runs_figures),
        cmocka_unit_test(memory_does_not_grow_with_the_length_of_a_trace),
    };
    const int failures = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    results_free(&run);
    return failures;
}
