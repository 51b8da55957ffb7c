#include <stdlib.h>

#include "testing.h"

#include "common/results/estimate.h"

/* 1 MHz, so that a cycle is a microsecond. */
static board board_of(const char *pools)
{
    static const char *const settings[] = {"clock=1MHz", "storage.latency=1ms",
                                           "storage.rate=1MB/s"};
    board target;
    failure why;
    board_default(&target);
    assert_true(board_set_pools(&target, pools, &why));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        assert_true(board_set(&target, settings[i], &why));
    }
    return target;
}

TEST(a_slow_access_costs_its_cycles_over_the_first_pool)
{
    board target = board_of("1K,1K:8x");
    target.pools[1].cycles[ACCESS_WRITE_32] = (cycle_range){.low = 21, .high = 21};
    activity counts = {0};
    counts.pools[0].accesses[ACCESS_READ_8] = 1000000;
    counts.pools[1].accesses[ACCESS_READ_8] = 100;
    counts.pools[1].accesses[ACCESS_WRITE_32] = 10;
    assert_close(cost_of(&target, &counts).low.slow_tier, 100 * 7e-6 + 10 * 20e-6);
}

TEST(a_load_costs_latency_and_transfer)
{
    const board target = board_of("1K");
    const activity counts = {.loads = 3, .load_bytes = 5000};
    assert_close(cost_of(&target, &counts).low.storage, 3e-3 + 5e-3);
}

TEST(a_move_costs_whole_accesses_at_both_ends)
{
    const board target = board_of("1K,1K:8x");
    activity counts = {0};
    activity_count_eviction(&counts, &(zone_block_info){.size = 400, .pool = 1},
                            &(zone_block_info){.size = 400, .pool = 0});
    assert_close(cost_of(&target, &counts).low.moves, 100 * (8e-6 + 1e-6));
    assert_int_equal(counts.moved_bytes, 400);
}

TEST(a_tier_behind_a_cache_gives_a_range)
{
    const board target = board_of("1K,1K:2..31x");
    activity counts = {0};
    counts.pools[1].accesses[ACCESS_READ_32] = 1000;
    const stall_range cost = cost_of(&target, &counts);
    assert_close(cost.low.slow_tier, 1e-3);
    assert_close(cost.high.slow_tier, 30e-3);
}

TEST(percentiles_are_within_one_percent)
{
    histogram *durations = histogram_create();
    assert_true(histogram_percentile(durations, 0.99) == 0);
    for (int i = 10000; i > 0; i--) {
        histogram_add(durations, i * 1e-6);
    }
    assert_in_range(llround(1e6 * histogram_percentile(durations, 0.5)), 5000, 5040);
    assert_in_range(llround(1e6 * histogram_percentile(durations, 0.99)), 9900, 9980);
    assert_close(histogram_percentile(durations, 1), 0.01);
    free(durations);
}

TEST(per_frame_figures_leave_out_frames_that_show_no_level)
{
    board target = board_of("1K");
    target.frame_budget.value = 2.5e-3;
    target.frame_cycles.value = 10000;
    target.display_time.value = 8e-3;
    results run;
    results_init(&run, &target, &(run_description){.has_accesses = true});
    results_add_frame(&run, 0, &(activity){.loads = 500}, false);
    results_add_frame(&run, 1, &(activity){.loads = 1}, true);
    results_add_frame(&run, 2, &(activity){.loads = 3}, true);
    results_add_frame(&run, 3, &(activity){.loads = 500}, false);
    results_finish(&run);
    assert_close(stall_total(&run.stall.low), 1.004);
    assert_close(run.frame_stall_low.p99, 3e-3);
    assert_int_equal(run.worst_frames[0].number, 2);
    assert_int_equal(run.late_frames, 1);

    frame_estimate frame;
    assert_true(estimate_frame(&run, &frame));
    assert_close(frame.low, 10e-3 + 8e-3 + 2e-3);
    results_free(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_access_costs_its_cycles_over_the_first_pool),
        cmocka_unit_test(a_load_costs_latency_and_transfer),
        cmocka_unit_test(a_move_costs_whole_accesses_at_both_ends),
        cmocka_unit_test(a_tier_behind_a_cache_gives_a_range),
        cmocka_unit_test(percentiles_are_within_one_percent),
        cmocka_unit_test(per_frame_figures_leave_out_frames_that_show_no_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
