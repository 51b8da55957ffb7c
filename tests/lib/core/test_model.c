/* Seeded random calls, with the whole heap checked after every one. */
#include "model.h"

#ifndef MODEL_STEPS
#define MODEL_STEPS 96000
#endif

enum { MAX_POOLS = 8 };

static model_totals run_model(uint32_t steps)
{
    const uint32_t runs = 3 + steps / 2000;
    model_totals totals = {0};
    for (uint32_t run = 0; run < runs; run++) {
        model_start_seeded(1 + run % MAX_POOLS, run);
        for (uint32_t step = 0; step < steps / runs; step++) {
            model_step(true);
        }
        model_finish(&totals);
    }
    return totals;
}

#ifndef ZONE_NO_CACHE
TEST(random_calls_keep_the_contract)
{
    model_options.without_cache = false;
    const model_totals totals = run_model(MODEL_STEPS);
    /* A run that never fills a heap proves little. */
    assert_true(totals.allocations > totals.failures);
    assert_true(totals.failures > 0 && totals.purges > 0 && totals.moves > 0);
}

/* Hinted blocks are packed, while the others take the quick paths. */
TEST(random_calls_with_hints_but_no_cache_keep_the_contract)
{
    model_options.without_cache = model_options.steered = true;
    const model_totals totals = run_model(MODEL_STEPS / 2);
    assert_true(totals.allocations > 0 && totals.failures > 0);
}
#endif

/* A heap that has never had cache takes paths of its own. */
TEST(random_calls_without_cache_keep_the_contract)
{
    model_options.without_cache = true;
    model_options.steered = false;
    const model_totals totals = run_model(MODEL_STEPS / 4);
    assert_true(totals.allocations > 0 && totals.failures > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef ZONE_NO_CACHE
        cmocka_unit_test(random_calls_keep_the_contract),
        cmocka_unit_test(random_calls_with_hints_but_no_cache_keep_the_contract),
#endif
        cmocka_unit_test(random_calls_without_cache_keep_the_contract),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
