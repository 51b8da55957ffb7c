/* Seeded random calls, with the whole heap checked after every one. */
#include "model.h"

#ifndef MODEL_STEPS
#define MODEL_STEPS 96000
#endif

enum { RUNS = 3 + MODEL_STEPS / 2000, MAX_POOLS = 8 };

TEST(random_calls_keep_the_contract)
{
    model_totals totals = {0};
    for (uint32_t run = 0; run < RUNS; run++) {
        model_start_seeded(1 + run % MAX_POOLS, run);
        for (uint32_t step = 0; step < MODEL_STEPS / RUNS; step++) {
            model_step(true);
        }
        model_finish(&totals);
    }
    /* A run that never fills a heap proves little. */
    assert_true(totals.allocations > totals.failures);
    assert_true(totals.failures > 0);
    assert_true(model_options.without_cache || (totals.purges > 0 && totals.moves > 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_keep_the_contract),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
