/* What a program reads from a file is written to its memory, where the sanitizer cannot see it. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "probe/access.h"
#include "probe/tallies.h"
#include "probe/wrap.h"

/* A cached object that is filled so counts as loaded, which has its own writes. */
static void count_writes(const void *buffer, size_t size)
{
    if (!probe_is_being_filled(buffer)) {
        access_count_bulk(buffer, size, true);
    }
}

WRAP(size_t, fread, void *buffer, size_t size, size_t count, FILE *file)
{
    const size_t items = REAL(fread)(buffer, size, count, file);
    count_writes(buffer, items * size);
    return items;
}

WRAP(char *, fgets, char *buffer, int size, FILE *file)
{
    char *const line = REAL(fgets)(buffer, size, file);
    count_writes(buffer, line != NULL ? strlen(line) + 1 : 0);
    return line;
}

WRAP(ssize_t, read, int descriptor, void *buffer, size_t size)
{
    const ssize_t got = REAL(read)(descriptor, buffer, size);
    count_writes(buffer, got > 0 ? (size_t)got : 0);
    return got;
}
