/* zonereplay on the shipped doom1 trace, which it takes when the folder holds none. */
#include <string.h>

#include "program.h"
#include "script.h"

#include "common/support/units.h"

static void assert_first_advice_holds(const json_t *explanation)
{
    json_t *first = json_deep_copy(at(explanation, "advice.0"));
    const outcome *run = follow_advice(first);
    assert_true(json_is_true(at(run->json, "fits")));
    assert_close(real_at(run->json, "stall_seconds"), real_at(first, "stall_seconds"));
    json_decref(first);
}

TEST(the_library_fits_two_small_pools_and_loads_little)
{
    const outcome *run = ZONEREPLAY("--pools", "576K,640K", "--json");
    assert_int_equal(run->status, 0);
    assert_contains(text_at(run->json, "source"), "doom1.ztrace");
    assert_in_range(count_at(run->json, "load_bytes"), 2000000, 6000000);
}

TEST(classic_mainly_rereads_on_two_pools)
{
    const outcome *run = ZONEREPLAY("explain", "--pools", "576K,640K", "-a", "classic", "--json");
    assert_string_equal(text_at(run->json, "culprits.main_cost"), "rereads");
    assert_true(count_at(run->json, "culprits.most_reloaded.0.rereads") > 100);
    assert_true(count_at(run->json, "culprits.hottest_in_slow_ram.0.slow_accesses") > 0);
    assert_true(real_at(run->json, "advice.0.gain_seconds") > 0);
    assert_first_advice_holds(run->json);
}

TEST(every_piece_of_advice_gives_its_gain)
{
    const outcome *run = ZONEREPLAY("explain", "--board", "spresense", "-a", "classic", "--json");
    const double before = real_at(run->json, "stall_seconds");
    json_t *advice = json_deep_copy(at(run->json, "advice"));
    bool has_hints = false;
    for (size_t i = 0; i < json_array_size(advice); i++) {
        const json_t *entry = json_array_get(advice, i);
        has_hints |= strcmp(text_at(entry, "kind"), "hints") == 0;
        assert_close(real_at(follow_advice(entry)->json, "stall_seconds") +
                         real_at(entry, "gain_seconds"),
                     before);
    }
    assert_true(has_hints);
    json_decref(advice);
}

TEST(classic_fragments_in_900k)
{
    const outcome *run = ZONEREPLAY("explain", "--pools", "900K", "-a", "classic", "--json");
    assert_string_equal(text_at(run->json, "failure.cause"), "fragmented");
    assert_true(json_is_false(at(run->json, "postmortem.no_allocator_could_fit")));
    assert_first_advice_holds(run->json);
    assert_contains(ZONEREPLAY("explain", "-p", "900K", "-a", "classic")->out,
                    "Cause: fragmentation");
}

TEST(no_allocator_could_fit_in_600k)
{
    assert_contains(ZONEREPLAY("explain", "-p", "600K", "-a", "classic")->out,
                    "no allocator could fit in 600K");
    assert_first_advice_holds(ZONEREPLAY("explain", "-p", "600K", "-a", "classic", "--json")->json);
}

TEST(fit_looks_past_a_size_that_fits_by_luck)
{
    const uint64_t least =
        count_at(ZONEREPLAY("fit", "-a", "classic", "--json")->json, "min_bytes");
    const uint64_t reach = (uint64_t)128 * 1024;
    const outcome *run =
        ZONEREPLAY("sweep", "-a", "classic", "--from", format_size(least - reach).text, "--to",
                   format_size(least + reach).text, "--step", "4K", "--json");
    const json_t *runs = at(run->json, "runs");
    size_t lucky = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *point = json_array_get(runs, i);
        const bool fits = json_is_true(at(point, "fits"));
        assert_true(fits || count_at(point, "pools.0.size") < least);
        lucky += fits && count_at(point, "pools.0.size") < least;
    }
    assert_true(lucky > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_fits_two_small_pools_and_loads_little),
        cmocka_unit_test(classic_mainly_rereads_on_two_pools),
        cmocka_unit_test(every_piece_of_advice_gives_its_gain),
        cmocka_unit_test(classic_fragments_in_900k),
        cmocka_unit_test(no_allocator_could_fit_in_600k),
        cmocka_unit_test(fit_looks_past_a_size_that_fits_by_luck),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
