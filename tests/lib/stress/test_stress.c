/* Long random runs over one to eight odd-sized pools. Every call verifies its block's payload,
 * and every few thousand check the whole heap.
 * Usage: test_stress [MILLIONS_OF_CALLS [SEED]] */
#include "../core/model.h"

#include <stdlib.h>

enum { STEPS_PER_RUN = 125000, RUNS_PER_MILLION = 8, STEPS_PER_CHECK = 2500 };

static uint32_t millions = 100;
static uint32_t seed = 1000;

TEST(long_random_runs_keep_the_contract)
{
    model_totals totals = {0};
    for (uint32_t run = 0; run < millions * RUNS_PER_MILLION; run++) {
        model_start_seeded(1 + run % 8, seed + run);
        for (uint32_t step = 0; step < STEPS_PER_RUN; step++) {
            model_step(step % STEPS_PER_CHECK == 0);
        }
        model_finish(&totals);
    }
    print_message("%u million calls: %zu allocations, %zu refusals, %zu purges, %zu moves\n",
                  millions, totals.allocations, totals.failures, totals.purges, totals.moves);
    assert_true(totals.failures > 0 && totals.purges > 0 && totals.moves > 0);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        millions = (uint32_t)strtoul(argv[1], NULL, 10);
    }
    if (argc > 2) {
        seed = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_random_runs_keep_the_contract)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
