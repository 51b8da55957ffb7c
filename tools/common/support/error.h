/* A one-line cause, carried up to main(), which prints it and exits with status 2. */
#ifndef ZONEKIT_SUPPORT_ERROR_H
#define ZONEKIT_SUPPORT_ERROR_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_FITS = 0, EXIT_DOES_NOT_FIT = 1, EXIT_BAD_INPUT = 2 };

typedef struct failure {
    char text[1024];
} failure;

/* Stores the cause and returns false, so that callers can `return fail(...)`. */
bool fail(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts "<formatted text>: " before the stored cause, and returns false. */
bool fail_within(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints "<program>: <cause>" on stderr and returns EXIT_BAD_INPUT. */
int report_failure(const failure *why);

#endif
