#include "cmocka.h"

#include <stdio.h>
#include <stdlib.h>

static const char *running;

int run_unit_tests(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *state = NULL;
        running = tests[i].name;
        tests[i].run(&state);
    }
    printf("%u tests passed\n", (unsigned)count);
    return EXIT_SUCCESS;
}

void fail_assertion(const char *text, const char *file, int line)
{
    printf("%s:%d: %s failed: %s\n", file, line, running, text);
    exit(EXIT_FAILURE);
}
