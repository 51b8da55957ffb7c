/* Text files as people save them: LF, CRLF or CR, a byte order mark, no final newline. */
#ifndef ZONEKIT_SUPPORT_LINES_H
#define ZONEKIT_SUPPORT_LINES_H

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

#include "common/support/error.h"

enum { LINE_LENGTH_MAX = 4096, NOISY_LINE_LENGTH_MAX = 16 << 20 };

/* For g_autoptr(FILE). */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Opens a file for reading, or stdin for "-", and protects it from being overwritten.
 * NULL on failure, which includes a folder. */
FILE *input_open(const char *path, failure *why);

/* Closes `file` and returns `succeeded`. If that is false, puts `path` before the cause. */
bool input_close(FILE *file, bool succeeded, const char *path, failure *why);

typedef enum line_status { LINE_READ, LINE_END, LINE_FAILED } line_status;

/* Start with {.file = file}. */
typedef struct line_reader {
    FILE *file;
    bool noisy;           /* a console log: drop NULs and colours; keep an overlong line's end */
    bool cuts_long_lines; /* keep the start of an overlong line */
    uint64_t number;      /* of the line last read, from 1 */
    bool terminated;      /* whether that line ended with a line break */
    bool after_return;
    char text[LINE_LENGTH_MAX + 1];
} line_reader;

/* Sets `line` to the next line, which may be empty, without surrounding white space. It is valid
 * until the next call and may be changed. Fails on UTF-16, binary data and overlong lines. */
line_status line_read(line_reader *reader, char **line, failure *why);

/* Puts "line N: " before the cause, and returns false. */
bool fail_at_line(const line_reader *reader, failure *why);

#endif
