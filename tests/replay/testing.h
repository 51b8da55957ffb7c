/* cmocka, with the headers that it needs before it. */
#ifndef ZONEKIT_TESTS_REPLAY_TESTING_H
#define ZONEKIT_TESTS_REPLAY_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's macro would hide fail() of common/support/error.h. */
#undef fail

#include <math.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Equal but for rounding; cmocka compares only floats. */
#define assert_close(actual, expected)                                                             \
    assert_true(fabs((actual) - (expected)) <= 1e-8 * fabs((double)(expected)))

#endif
