/* The part of cmocka that the library's core tests use, for targets with no cmocka of their own.
 * The first failed assertion ends the program. */
#ifndef ZONEKIT_TESTS_FIRMWARE_CMOCKA_H
#define ZONEKIT_TESTS_FIRMWARE_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

int run_unit_tests(const struct CMUnitTest *tests, size_t count);
_Noreturn void fail_assertion(const char *text, const char *file, int line);

/* As in cmocka, integers are compared as the widest unsigned type. */
static inline bool is_in_range(uintmax_t value, uintmax_t low, uintmax_t high)
{
    return low <= value && value <= high;
}

#define cmocka_unit_test(test)                                                                     \
    {                                                                                              \
#test, test                                                                                \
    }
#define cmocka_run_group_tests(tests, no_setup, no_teardown)                                       \
    run_unit_tests(tests, sizeof(tests) / sizeof *(tests))

#define assert_true(holds) ((holds) ? (void)0 : fail_assertion(#holds, __FILE__, __LINE__))
#define assert_false(holds) assert_true(!(holds))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_ptr_equal(a, b) assert_true((uintptr_t)(a) == (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_true((uintptr_t)(a) != (uintptr_t)(b))
#define assert_in_range(value, low, high)                                                          \
    assert_true(is_in_range((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high)))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)

#endif
