#include "workload.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *read_text(const char *path)
{
    static char text[2 << 20];
    const int file = open(path, O_RDONLY);
    if (file < 0) {
        return NULL;
    }
    const ssize_t length = read(file, text, sizeof text);
    close(file);
    return length > 0 && (size_t)length < sizeof text ? text : NULL;
}

static uint32_t next_number(char **cursor)
{
    return (uint32_t)strtoul(*cursor, cursor, 10);
}

static bool next_operation(char **cursor, operation *next)
{
    *cursor += strspn(*cursor, "\r\n");
    const char kind = **cursor;
    if (kind != 'a' && kind != 'f') {
        return false;
    }
    ++*cursor;
    next->id = next_number(cursor);
    next->size = kind == 'a' ? next_number(cursor) : 0;
    return next->id < WORKLOAD_MAX_IDS && (kind == 'f' || next->size > 0);
}

const workload *workload_read(const char *path)
{
    static workload result;
    static uint32_t sizes[WORKLOAD_MAX_IDS];
    char *cursor = read_text(path);
    if (!cursor) {
        return NULL;
    }
    next_number(&cursor); /* suggested heap size */
    next_number(&cursor); /* ids */
    result.count = next_number(&cursor);
    next_number(&cursor); /* weight */
    if (result.count > WORKLOAD_MAX_OPERATIONS) {
        return NULL;
    }
    size_t live_bytes = 0;
    for (operation *next = result.operations; next < result.operations + result.count; next++) {
        if (!next_operation(&cursor, next)) {
            return NULL;
        }
        live_bytes = live_bytes - sizes[next->id] + next->size;
        sizes[next->id] = next->size;
        if (live_bytes > result.peak_bytes) {
            result.peak_bytes = live_bytes;
        }
    }
    return &result;
}
