/* Numbers as people type and read them. Parsers ignore surrounding spaces and letter case, and
 * their causes quote the text. */
#ifndef ZONEKIT_SUPPORT_UNITS_H
#define ZONEKIT_SUPPORT_UNITS_H

#include <stdint.h>

#include "common/support/error.h"

/* 589824, 576k, 576KB, 576 KiB, 0.5M, 1G, 0x90000. K is always 1024. At most `limit`. */
bool parse_size(const char *text, uint64_t limit, uint64_t *bytes, failure *why);

/* A whole number, decimal or 0x hexadecimal, of at most `limit`. */
bool parse_count(const char *text, uint64_t limit, uint64_t *count, failure *why);

/* A finite decimal number that is not negative. */
bool parse_number(const char *text, double *number, failure *why);

/* 3.7ms, 240us, 2s. A bare number counts `bare_unit` seconds, and is refused if that is 0. */
bool parse_seconds(const char *text, double bare_unit, double *seconds, failure *why);

/* 156MHz, 16.78 MHz, 32768Hz. The unit is needed. */
bool parse_hertz(const char *text, double *hertz, failure *why);

/* 18MB/s, 500 kB/s (decimal, as storage is sold), 2MiB/s. The unit is needed. */
bool parse_rate(const char *text, double *bytes_per_second, failure *why);

/* yes, no, true, false, on, off, 1, 0. */
bool parse_flag(const char *text, bool *flag, failure *why);

/* Returned by value, so that format_size(n).text can be an argument of printf(). */
typedef struct short_text {
    char text[32];
} short_text;

short_text short_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Exact, and accepted by parse_size(): "576K", "16M", "654988". */
short_text format_size(uint64_t bytes);

/* Rounded, in units of 1024, for memory: "812 B", "639.6K", "1.19M". */
short_text format_memory(uint64_t bytes);

/* Rounded, in units of 1000, for traffic: "812 B", "64.0 kB", "241.6 MB". */
short_text format_traffic(uint64_t bytes);

/* "3,987,611". */
short_text format_count(uint64_t count);

/* "43.4 s", "18.2 ms", "240 us", "0 s". */
short_text format_seconds(double seconds);

#endif
