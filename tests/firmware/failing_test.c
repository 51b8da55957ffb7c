/* Shows that a failed assertion on the target reaches ctest. */
#include "cmocka.h"

static void must_fail(void **state)
{
    assert_non_null(*state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(must_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
