/* A line of users' text on its way to a terminal. */
#ifndef ZONEKIT_SUPPORT_PRINTABLE_H
#define ZONEKIT_SUPPORT_PRINTABLE_H

#include <stdarg.h>
#include <stdio.h>

/* snprintf() of the calling function's own `format, ...`. */
#define FORMAT_ARGUMENTS(text, size, format)                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, size, format, arguments);                                                  \
        va_end(arguments);                                                                         \
    } while (0)

typedef struct printable_text {
    char text[1024];
} printable_text;

/* Valid UTF-8 in which control characters and stray bytes have become \xNN, cut with "..." if too
 * long. Use as printf("%s", printable(name).text); also before giving text to Jansson.
 * report_failure() does this itself. */
printable_text printable(const char *text);

printable_text printable_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds to the end of `line`, as far as there is room. */
void append_text(printable_text *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
