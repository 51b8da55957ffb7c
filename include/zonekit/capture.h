/* The lines of a capture, as the emitter writes them and zonetrace reads them.
 * SPDX-License-Identifier: MIT
 *
 * A line is the marker, its number, a piece of the stream of records, a check and the terminator.
 * A number is written five bits to a character, lowest first. docs/importing.md has the records. */
#ifndef ZONEKIT_CAPTURE_H
#define ZONEKIT_CAPTURE_H

#include <stddef.h>
#include <stdint.h>

#define CAPTURE_MARKER "~zk1:"

enum {
    CAPTURE_TERMINATOR = '~',
    CAPTURE_FIRST_DIGIT = '0',
    CAPTURE_DIGIT_BITS = 5,
    CAPTURE_MORE = 1 << CAPTURE_DIGIT_BITS, /* set in every digit of a number but the last */
    CAPTURE_CHECK_DIGITS = 5,
    CAPTURE_TEXT_MAX = 255
};

/* Records 1 to ZONE_TAG_MAX change a block's tag to that number. */
enum {
    CAPTURE_START = 16,
    CAPTURE_ALLOC,
    CAPTURE_REALLOC,
    CAPTURE_FREE,
    CAPTURE_FREE_TAGS,
    CAPTURE_CHANGE_OWNER,
    CAPTURE_FRAME,
    CAPTURE_EVICT,
    CAPTURE_LEVEL,
    CAPTURE_NAME,
    CAPTURE_LOAD,
    CAPTURE_END,
    CAPTURE_SETTINGS
};

/* The bits of CAPTURE_SETTINGS, which is sent only if one is set. */
enum { CAPTURE_NEVER_MOVE = 1, CAPTURE_DOOM_POLICY = 2, CAPTURE_OWN_POLICY = 4 };

/* Writes the check of a line's first `length` characters after them: the top of their FNV-1a. */
static inline void capture_append_check(char *line, size_t length)
{
    uint32_t hash = UINT32_C(2166136261);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (uint8_t)line[i]) * UINT32_C(16777619);
    }
    for (size_t i = 0; i < CAPTURE_CHECK_DIGITS; i++) {
        line[length + i] = (char)(CAPTURE_FIRST_DIGIT + (hash >> (32 - CAPTURE_DIGIT_BITS)));
        hash <<= CAPTURE_DIGIT_BITS;
    }
}

#endif
