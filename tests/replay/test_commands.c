/* zonereplay's commands, on small traces whose answers can be worked out by hand. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program.h"
#include "script.h"

#include "common/support/units.h"

static const char game[] = "game.ztrace";

/* A lump of 20,000 bytes is loaded in frame 12; MAP01 pins 30,000 and MAP02 50,000. */
static void write_game(const char *path, const trace_header *header)
{
    script_begin(path, header);
    script_alloc(1, 10000, STATIC, "main.c:1");
    script_lump(2, 20000, "BIGLUMP");
    script_level("MAP01");
    script_alloc(3, 20000, LEVEL, "level.c:2");
    if (header == NULL || header->has_accesses) {
        script_reads(3, 1000);
    }
    script_frames(12);
    script_use(2, CACHE);
    script_frames(8);
    script_level("MAP02");
    script_alloc(3, 40000, LEVEL, "level.c:2");
    script_frames(10);
    script_end();
}

static int set_up(void **state)
{
    const int status = enter_scratch_folder(state);
    if (status == 0) {
        write_game(game, NULL);
    }
    return status;
}

TEST(json_has_the_keys_that_a_live_run_shares)
{
    const outcome *run = ZONEREPLAY("--pools", "12K,100K", "--allocator", "classic", "--json");
    const double slow = 21 * 1000 + 20000 / 4.0;
    assert_int_equal(run->status, 0);
    assert_true(json_is_true(at(run->json, "fits")));
    assert_true(json_is_null(at(run->json, "failure")));
    assert_int_equal(count_at(run->json, "frames"), 30);
    assert_int_equal(count_at(run->json, "peak_pinned_bytes"), 50000);
    assert_int_equal(count_at(run->json, "loads"), 1);
    assert_int_equal(count_at(run->json, "load_bytes"), 20000);
    assert_int_equal(count_at(run->json, "rebuilds"), 0);
    assert_close(real_at(run->json, "slow_accesses"), slow);

    /* Each of four allocations reads 6 words of headers and writes 11. The three that go on to the
     * slow pool first read 2 in the fast one. The two level changes read 6 and 17 and write 0 and
     * 3, of which 2 and 15 go to the slow pool. */
    const double allocator = 1.5 * (6 * 16.7 + 53 * 4.8 + 47 * 2.1) + 7 * (3 * 17 + 2 + 15);
    const double for_the_lump = 1.5 * (16.7 + 8 * 4.8 + 11 * 2.1) + 7 * 17;
    assert_int_equal(count_at(run->json, "work.classic_calls"), 6);
    assert_int_equal(count_at(run->json, "work.classic_reads"), 4 * 6 + 3 * 2 + 6 + 17);
    assert_int_equal(count_at(run->json, "work.classic_writes"), 4 * 11 + 3);
    assert_close(real_at(run->json, "allocator_seconds"), allocator / 156e6);
    assert_close(real_at(run->json, "stall_seconds"),
                 (slow * 7 + allocator) / 156e6 + 0.24e-3 + 20000 / 18e6);
    assert_close(real_at(run->json, "stall_ms_p99"),
                 (6000 * 7 + for_the_lump) / 156e3 + 0.24 + 20000 / 18e3);
}

TEST(the_summary_is_one_screen_and_repeats_its_assumptions)
{
    const outcome *run = ZONEREPLAY("--board", "spresense");
    size_t lines = 0;
    for (const char *line = run->out; *line != '\0'; line = strchr(line, '\n') + 1) {
        assert_in_range(strcspn(line, "\n"), 0, 100);
        lines++;
    }
    assert_in_range(lines, 10, 26);
    assert_contains(run->out, "Trace      game.ztrace");
    assert_contains(run->out, "Fits: 30 frames");
    assert_contains(run->out, "storage.rate=");
    assert_contains(run->out, "Estimate");
    assert_contains(run->out, "zone_upkeep(");
}

TEST(a_budget_that_fails_gives_status_1_and_the_place)
{
    const outcome *run = ZONEREPLAY("--pools", "48K", "--allocator", "classic");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "frame 12 (MAP01), 20,000 bytes for BIGLUMP");
}

TEST(several_traces_in_the_folder_are_listed)
{
    write_game("other.ztrace", NULL);
    assert_refused(ZONEREPLAY("--pools", "1M"), "game.ztrace, other.ztrace");
}

TEST(bad_usage_gets_one_line)
{
    assert_refused(ZONEREPLAY(game), "--pools");
    assert_refused(ZONEREPLAY("swep"), "zonereplay sweep");
    assert_refused(ZONEREPLAY("fit", "-"), "pipe");
    assert_refused(ZONEREPLAY("missing.ztrace", "--pools", "1M"), "missing.ztrace");
    assert_refused(ZONEREPLAY("--pools", "1M,lots"), "lots");
    assert_refused(ZONEREPLAY("--pools", "1M", "--allocator", "clasic"), "classic");
    assert_refused(ZONEREPLAY("--pools", "1M", "--level", "MAP3"), "MAP0");
    assert_refused(ZONEREPLAY("--pools", "1M", "--level", "MAP02", "--frames", "0-10"),
                   "frames 0 to 10 hold none of level 'MAP02'");
    assert_refused(ZONEREPLAY("--pools", "1M", "--level", "MAP01", "--frames", "25-"),
                   "frames from 25 on hold none of level 'MAP01'");
    assert_refused(ZONEREPLAY("--pools", "1M", "--frames", "30-40"), "only 30 frames");
    assert_refused(ZONEREPLAY("--pools", "1M", "--frames", "9-2"), "--frames");
    assert_refused(ZONEREPLAY("--pools", "1M", "--leave-out", "x.c:1"), "x.c:1");
    assert_refused(ZONEREPLAY("sweep", "--pools", "1M", "--split"), "--split");
    assert_refused(ZONEREPLAY("sweep", "--from", "1K", "--to", "1G", "--step", "1"), "points");
    assert_refused(ZONEREPLAY("sweep", "--csv", game), game);
}

TEST(a_trace_cut_short_never_fits)
{
    struct stat file;
    assert_int_equal(stat(game, &file), 0);
    assert_int_equal(truncate(game, file.st_size - 1), 0);
    assert_refused(ZONEREPLAY("--pools", "1M"), game);
    assert_refused(ZONEREPLAY("--pools", "1M", "--frames", "0-1"), game);

    write_game(game, &(trace_header){.has_accesses = true, .incomplete = true});
    assert_true(json_is_false(at(ZONEREPLAY("--pools", "1M", "--json")->json, "fits")));
    assert_contains(ZONEREPLAY("--pools", "1M")->out, "cut short");
    assert_int_equal(ZONEREPLAY("fit")->status, 1);
}

TEST(a_board_refuses_a_trace_of_another_pointer_size)
{
    write_game(game, &(trace_header){.pointer_size = 8});
    assert_refused(ZONEREPLAY("--board", "spresense"), "pointer");
}

TEST(without_access_counts_the_slow_tier_cost_is_unknown)
{
    write_game(game, &(trace_header){.pointer_size = 4});
    const outcome *run = ZONEREPLAY("--pools", "12K,100K", "--json");
    assert_true(json_is_null(at(run->json, "slow_accesses")));
    assert_true(json_is_null(at(run->json, "stall_seconds")));
    assert_true(real_at(run->json, "storage_seconds") > 0);
    assert_contains(ZONEREPLAY("--pools", "12K,100K")->out, "slow-tier cost is unknown");
    assert_contains(ZONEREPLAY("compare", "--pools", "12K,100K")->out, "unknown");
    assert_refused(ZONEREPLAY("--pools", "1M", "--max-stall", "1s"), "unknown");
}

TEST(a_cached_tier_gives_a_range_and_limits_take_its_worst)
{
    const outcome *run = ZONEREPLAY("--pools", "12K,100K:2..900x", "--max-stall", "50ms", "--json");
    assert_true(real_at(run->json, "stall_seconds") < 0.05);
    assert_true(real_at(run->json, "worst_case.stall_seconds") > 0.05);
    assert_int_equal(run->status, 1);
    assert_contains(ZONEREPLAY("--pools", "12K,100K:2..900x")->out, "s..");
}

TEST(each_limit_sets_status_1_only_when_passed)
{
    static const char *const cases[][3] = {
        {"--max-stall", "2ms", "1ms"},    {"--max-frame-stall", "2ms", "1ms"},
        {"--max-loads", "1", "0"},        {"--max-load-bytes", "20000", "19999"},
        {"--min-headroom", "48K", "52K"}, {"--max-late-frames", "1", "0"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        for (int passed = 0; passed <= 1; passed++) {
            const outcome *run = ZONEREPLAY("--pools", "100K", "--deadline", "1ms", cases[i][0],
                                            cases[i][1 + passed]);
            assert_int_equal(run->status, passed);
            assert_int_equal(strstr(run->out, cases[i][0]) != NULL, passed);
        }
    }
}

TEST(deadlines_names_the_late_frame_and_its_lump)
{
    const outcome *run = ZONEREPLAY("deadlines", "--pools", "100K", "--deadline", "1ms", "--json");
    assert_int_equal(json_array_size(at(run->json, "late_spells")), 1);
    assert_int_equal(count_at(run->json, "late_spells.0.first_frame"), 12);
    assert_string_equal(text_at(run->json, "late_spells.0.cause"), "storage");
    assert_contains(ZONEREPLAY("deadlines", "--pools", "100K", "--deadline", "1ms")->out,
                    "BIGLUMP");
}

static int status_on(const char *fixed, uint64_t bytes, const char *level)
{
    char pools[64];
    snprintf(pools, sizeof pools, "%s%s", fixed, format_size(bytes).text);
    return (level != NULL ? ZONEREPLAY("--pools", pools, "--level", level)
                          : ZONEREPLAY("-p", pools))
        ->status;
}

TEST(fit_finds_the_edge_overall_and_for_each_map)
{
    const outcome *run = ZONEREPLAY("fit", "--json");
    const uint64_t overall = count_at(run->json, "min_bytes");
    const uint64_t step = count_at(run->json, "step_bytes");
    const uint64_t first_map = count_at(run->json, "levels.0.min_bytes");
    assert_int_equal(count_at(run->json, "peak_pinned_bytes"), 50000);
    assert_int_equal(count_at(run->json, "levels.0.peak_pinned_bytes"), 30000);
    assert_int_equal(status_on("", overall, NULL), 0);
    assert_int_equal(status_on("", overall - step, NULL), 1);
    assert_int_equal(status_on("", first_map, "MAP01"), 0);
    assert_int_equal(status_on("", first_map - step, "MAP01"), 1);
}

TEST(fit_sizes_the_last_pool)
{
    const uint64_t last = count_at(ZONEREPLAY("fit", "-p", "16K,?", "--json")->json, "min_bytes");
    assert_in_range(last, 40000, 42000);
    assert_int_equal(status_on("16K,", last, NULL), 0);
    assert_int_equal(count_at(ZONEREPLAY("fit", "-p", "16K", "--json")->json, "min_bytes"), last);
    assert_int_equal(count_at(ZONEREPLAY("fit", "-p", "16K,1M", "--json")->json, "min_bytes"),
                     last);
    assert_int_equal(count_at(ZONEREPLAY("fit", "-p", "1M", "--json")->json, "min_bytes"), 0);
}

TEST(fit_says_so_if_no_size_can_help)
{
    const trace_object demanding = {.size = 5000, .placement = ZONE_PLACE_REQUIRE};
    script_begin(game, NULL);
    script_event((trace_event){.kind = TRACE_ALLOC, .id = 1, .tag = STATIC, .object = &demanding});
    script_end();
    const outcome *run = ZONEREPLAY("fit", "--pools", "4K,?", "--json");
    assert_int_equal(run->status, 1);
    assert_true(json_is_null(at(run->json, "min_bytes")));
}

TEST(sweep_gives_a_table_a_csv_and_a_plot)
{
    const outcome *run = ZONEREPLAY("sweep", "--from", "40K", "--to", "80K", "--step", "20K",
                                    "--csv", "sweep.csv", "--plot", "sweep.svg");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "40K  no: ");
    char *csv = read_file("sweep.csv");
    char *plot = read_file("sweep.svg");
    assert_contains(csv, "\nzone,40960,40960,false,12,,");
    assert_contains(csv, "\nzone,81920,81920,true,,");
    assert_contains(plot, "</svg>");
    free(csv);
    free(plot);
}

TEST(sweeping_the_split_keeps_the_total)
{
    const outcome *run = ZONEREPLAY("sweep", "--pools", "32K,96K", "--split", "--json");
    const json_t *runs = at(run->json, "runs");
    assert_true(json_array_size(runs) > 10);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *point = json_array_get(runs, i);
        assert_int_equal(count_at(point, "pools.0.size") + count_at(point, "pools.1.size"),
                         128 * 1024);
    }
}

TEST(compare_replays_every_combination)
{
    write_game("other.ztrace", NULL);
    const outcome *run = ZONEREPLAY("compare", game, "other.ztrace", "--pools", "40K", "--pools",
                                    "200K", "--allocator", "Classic, zone", "--json");
    assert_int_equal(run->status, 1);
    assert_int_equal(json_array_size(at(run->json, "runs")), 8);
    assert_string_equal(text_at(run->json, "runs.6.source"), "other.ztrace");
    assert_string_equal(text_at(run->json, "runs.6.allocator"), "classic");
    assert_int_equal(count_at(run->json, "runs.6.pools.0.size"), 200 * 1024);
}

static void write_split_heap(const char *path, const char *name)
{
    script_begin(path, NULL);
    script_level(name);
    script_alloc(1, 4000, STATIC, "temporary");
    script_alloc(2, 100, STATIC, name);
    script_alloc(3, 500, STATIC, "holder");
    script_alloc(4, 4000, STATIC, "temporary");
    script_lump(5, 6000, name);
    script_free(1);
    script_free(4);
    script_use(5, STATIC);
    script_reads(5, 100);
    script_frames(1);
    script_end();
}

TEST(explain_gives_the_cause_the_shortfall_and_the_holders)
{
    write_split_heap(game, "wedge");
    const outcome *run = ZONEREPLAY("explain", "--pools", "9000", "-a", "classic", "--json");
    assert_int_equal(run->status, 1);
    assert_string_equal(text_at(run->json, "failure.cause"), "fragmented");
    assert_int_equal(count_at(run->json, "postmortem.shortfall_bytes"),
                     6000 - (9000 - 32 - 4024 - 124 - 524 - 24));
    assert_int_equal(count_at(run->json, "postmortem.best_gap.splitter_count"), 2);
    assert_string_equal(text_at(run->json, "postmortem.best_gap.splitters.0.site"), "wedge");
    assert_string_equal(text_at(run->json, "postmortem.holders_by_site.0.site"), "holder");

    json_t *advice = json_deep_copy(at(run->json, "advice"));
    assert_true(json_array_size(advice) > 0);
    for (size_t i = 0; i < json_array_size(advice); i++) {
        assert_true(json_is_true(at(follow_advice(json_array_get(advice, i))->json, "fits")));
    }
    json_decref(advice);
}

TEST(hostile_names_stay_plain_text)
{
    static const char name[] = "=\"'`touch x`$(touch x)<script>%s%n";
    static const char *const commands[] = {"fit", "sweep", "compare", "deadlines", "explain"};
    const char *path = "\033[2J'`touch x`é.ztrace";
    write_split_heap(path, name);
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        const outcome *run = ZONEREPLAY(commands[i], path, "-p", "9000,1K", "--deadline", "1us");
        assert_contains(run->out, "\\x1B[2J'`touch x`é.ztrace");
        assert_null(strchr(run->out, '\033'));
        assert_non_null(
            ZONEREPLAY(commands[i], path, "-p", "9000,1K", "--deadline", "1us", "--json")->json);
    }
    assert_contains(ZONEREPLAY(path, "-p", "9000", "-a", "classic")->out, name);
    assert_string_equal(
        text_at(ZONEREPLAY(path, "-p", "9000", "-a", "classic", "--json")->json, "failure.name"),
        name);
}

TEST(advice_can_be_pasted_into_a_shell)
{
    const char *path = "it's `touch x` $(touch x).ztrace";
    write_split_heap(path, "wedge");
    const char *line = strstr(ZONEREPLAY("explain", path, "-p", "9000")->out, "$ zonereplay ");
    assert_non_null(line);
    line += strlen("$ zonereplay ");
    char command[512];
    snprintf(command, sizeof command, "\"$0\" %.*s", (int)strcspn(line, "\n"), line);
    const outcome *run =
        run_program((const char *const[]){"sh", "-c", command, ZONEREPLAY_PATH, NULL});
    assert_int_equal(run->status, 0);
    assert_int_not_equal(access("x", F_OK), 0);
}

#define IN_OWN_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(json_has_the_keys_that_a_live_run_shares),
        IN_OWN_FOLDER(the_summary_is_one_screen_and_repeats_its_assumptions),
        IN_OWN_FOLDER(a_budget_that_fails_gives_status_1_and_the_place),
        IN_OWN_FOLDER(several_traces_in_the_folder_are_listed),
        IN_OWN_FOLDER(bad_usage_gets_one_line),
        IN_OWN_FOLDER(a_trace_cut_short_never_fits),
        IN_OWN_FOLDER(a_board_refuses_a_trace_of_another_pointer_size),
        IN_OWN_FOLDER(without_access_counts_the_slow_tier_cost_is_unknown),
        IN_OWN_FOLDER(a_cached_tier_gives_a_range_and_limits_take_its_worst),
        IN_OWN_FOLDER(each_limit_sets_status_1_only_when_passed),
        IN_OWN_FOLDER(deadlines_names_the_late_frame_and_its_lump),
        IN_OWN_FOLDER(fit_finds_the_edge_overall_and_for_each_map),
        IN_OWN_FOLDER(fit_sizes_the_last_pool),
        IN_OWN_FOLDER(fit_says_so_if_no_size_can_help),
        IN_OWN_FOLDER(sweep_gives_a_table_a_csv_and_a_plot),
        IN_OWN_FOLDER(sweeping_the_split_keeps_the_total),
        IN_OWN_FOLDER(compare_replays_every_combination),
        IN_OWN_FOLDER(explain_gives_the_cause_the_shortfall_and_the_holders),
        IN_OWN_FOLDER(hostile_names_stay_plain_text),
        IN_OWN_FOLDER(advice_can_be_pasted_into_a_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
