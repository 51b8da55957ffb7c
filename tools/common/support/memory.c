#include "common/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/error.h"

void *must_have(void *pointer)
{
    static const failure exhausted = {"out of memory"};
    if (!pointer) {
        exit(report_failure(&exhausted));
    }
    return pointer;
}

void *allocate(size_t count, size_t item_size)
{
    return must_have(calloc(count ? count : 1, item_size));
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    return must_have(reallocarray(items, count ? count : 1, item_size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

void *grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t larger = MAX(needed, *capacity < 8 ? 16 : *capacity * 2);
    char *bytes = reallocate(items, larger, item_size);
    memset(bytes + *capacity * item_size, 0, (larger - *capacity) * item_size);
    *capacity = larger;
    return bytes;
}
