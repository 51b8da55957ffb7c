#include "common/support/error.h"

#include <errno.h>
#include <stdio.h>

#include "common/support/printable.h"

bool fail(failure *why, const char *format, ...)
{
    failure cause; /* an argument may be the previous cause */
    FORMAT_ARGUMENTS(cause.text, sizeof cause.text, format);
    *why = cause;
    return false;
}

bool fail_within(failure *why, const char *format, ...)
{
    char place[sizeof why->text / 2]; /* a long path must leave room for the cause */
    FORMAT_ARGUMENTS(place, sizeof place, format);
    return fail(why, "%s: %s", place, why->text);
}

int report_failure(const failure *why)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, printable(why->text).text);
    return EXIT_BAD_INPUT;
}
