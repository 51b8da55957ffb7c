/* What an engine's I_Error() does in a test: it ends the call that ASSERT_FATAL() makes. */
#ifndef ZONEKIT_TESTS_FATAL_H
#define ZONEKIT_TESTS_FATAL_H

#include "../core/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char message[512];
static jmp_buf *on_fatal_error;

/* Only I_Error() calls this, once it has filled `message`. */
static void stop_engine(void)
{
    if (!on_fatal_error) {
        fail_msg("I_Error: %s", message);
        abort();
    }
    longjmp(*on_fatal_error, 1);
}

#ifdef ERROR_TAKES_NO_FORMAT
void I_Error(char *text)
{
    snprintf(message, sizeof message, "%s", text);
    stop_engine();
}
#else
void I_Error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    stop_engine();
}
#endif

static void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in \"%s\"", part, text);
    }
}

#define ASSERT_FATAL(call, text)                                                                   \
    do {                                                                                           \
        static jmp_buf back;                                                                       \
        message[0] = '\0';                                                                         \
        on_fatal_error = &back;                                                                    \
        if (setjmp(back) == 0) {                                                                   \
            (void)(call);                                                                          \
        }                                                                                          \
        on_fatal_error = NULL;                                                                     \
        assert_contains(message, text);                                                            \
    } while (0)

#endif
