#include "common/support/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/support/memory.h"
#include "common/support/text.h"

#define KIB 1024.0
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

/* Tables of these end with a NULL name. */
typedef struct unit {
    const char *name;
    double scale;
} unit;

static bool is_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    text = skip_space(text);
    return strncasecmp(text, word, length) == 0 && *skip_space(text + length) == '\0';
}

static bool is_hexadecimal(const char *text)
{
    return strncasecmp(text, "0x", 2) == 0;
}

static bool scan_quantity(const char *text, const unit *units, double *value)
{
    text = skip_space(text);
    if (!isdigit((unsigned char)*text) && *text != '.') {
        return false;
    }
    char *end = NULL;
    const double number =
        is_hexadecimal(text) ? (double)strtoull(text, &end, 16) : strtod(text, &end);
    for (; end != text && units->name; units++) {
        if (is_word(end, units->name)) {
            *value = number * units->scale;
            return isfinite(*value);
        }
    }
    return false;
}

bool parse_size(const char *text, uint64_t limit, uint64_t *bytes, failure *why)
{
    static const unit units[] = {{"", 1},      {"b", 1},     {"bytes", 1}, {"k", KIB},
                                 {"kb", KIB},  {"kib", KIB}, {"m", MIB},   {"mb", MIB},
                                 {"mib", MIB}, {"g", GIB},   {"gb", GIB},  {"gib", GIB},
                                 {NULL, 0}};
    static const unit in_bytes[] = {{"", 1}, {"b", 1}, {"bytes", 1}, {NULL, 0}};
    double value = 0;
    if (!scan_quantity(text, units, &value)) {
        return fail(why, "'%s' is not a size such as 589824, 576K, 0.5M or 0x90000", text);
    }
    if (value > (double)limit || value >= 0x1p63) {
        return fail(why, "'%s' is more than the limit of %s", text, format_size(limit).text);
    }
    /* "654.988" and "576.000" are more likely grouped digits than a fraction of a byte. */
    if (strchr(text, '.') && scan_quantity(text, in_bytes, &value)) {
        return fail(why, "'%s' is not a whole number of bytes: is a K or M missing?", text);
    }
    *bytes = (uint64_t)value;
    return true;
}

bool parse_count(const char *text, uint64_t limit, uint64_t *count, failure *why)
{
    const char *digits = skip_space(text);
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(digits, &end, is_hexadecimal(digits) ? 16 : 10);
    if (!isdigit((unsigned char)*digits) || *skip_space(end) != '\0') {
        return fail(why, "'%s' is not a whole number", text);
    }
    if (errno == ERANGE || value > limit) {
        return fail(why, "'%s' is more than the limit of %" PRIu64, text, limit);
    }
    *count = value;
    return true;
}

bool parse_number(const char *text, double *number, failure *why)
{
    static const unit units[] = {{"", 1}, {NULL, 0}};
    return scan_quantity(text, units, number) ||
           fail(why, "'%s' is not a number such as 8 or 1.6", text);
}

bool parse_seconds(const char *text, double bare_unit, double *seconds, failure *why)
{
    const unit units[] = {{"s", 1},
                          {"ms", 1e-3},
                          {"us", 1e-6},
                          {"ns", 1e-9},
                          {"\u00b5s", 1e-6},
                          {"\u03bcs", 1e-6},
                          {bare_unit > 0 ? "" : NULL, bare_unit},
                          {NULL, 0}};
    if (is_word(text, "0")) {
        *seconds = 0;
        return true;
    }
    return scan_quantity(text, units, seconds) ||
           fail(why, "'%s' is not a time such as 3.7ms, 240us or 2s", text);
}

bool parse_hertz(const char *text, double *hertz, failure *why)
{
    static const unit units[] = {{"hz", 1}, {"khz", 1e3}, {"mhz", 1e6}, {"ghz", 1e9}, {NULL, 0}};
    return scan_quantity(text, units, hertz) ||
           fail(why, "'%s' is not a frequency such as 156MHz", text);
}

bool parse_rate(const char *text, double *bytes_per_second, failure *why)
{
    static const unit units[] = {{"b/s", 1},     {"kb/s", 1e3},  {"mb/s", 1e6},  {"gb/s", 1e9},
                                 {"kib/s", KIB}, {"mib/s", MIB}, {"gib/s", GIB}, {NULL, 0}};
    return scan_quantity(text, units, bytes_per_second) ||
           fail(why, "'%s' is not a rate such as 18MB/s", text);
}

bool parse_flag(const char *text, bool *flag, failure *why)
{
    static const char *const no_then_yes[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(no_then_yes); i++) {
        if (is_word(text, no_then_yes[i])) {
            *flag = i % 2 == 1;
            return true;
        }
    }
    return fail(why, "'%s' is neither yes nor no", text);
}

short_text short_format(const char *format, ...)
{
    short_text out;
    FORMAT_ARGUMENTS(out.text, sizeof out.text, format);
    return out;
}

short_text format_size(uint64_t bytes)
{
    static const char *const suffixes[] = {"", "K", "M", "G"};
    size_t power = 0;
    for (; bytes != 0 && bytes % 1024 == 0 && power + 1 < COUNT_OF(suffixes); power++) {
        bytes /= 1024;
    }
    return short_format("%" PRIu64 "%s", bytes, suffixes[power]);
}

short_text format_memory(uint64_t bytes)
{
    const double value = (double)bytes;
    if (value < KIB) {
        return short_format("%.0f B", value);
    }
    if (value < MIB) {
        return short_format("%.*fK", bytes % 1024 == 0 ? 0 : 1, value / KIB);
    }
    return value < GIB ? short_format("%.2fM", value / MIB) : short_format("%.2fG", value / GIB);
}

short_text format_traffic(uint64_t bytes)
{
    const double value = (double)bytes;
    if (value < 1e3) {
        return short_format("%.0f B", value);
    }
    if (value < 1e6) {
        return short_format("%.1f kB", value / 1e3);
    }
    return value < 1e9 ? short_format("%.1f MB", value / 1e6)
                       : short_format("%.2f GB", value / 1e9);
}

short_text format_count(uint64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    short_text out = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            out.text[at++] = ',';
        }
        out.text[at++] = digits[i];
    }
    return out;
}

short_text format_seconds(double seconds)
{
    const double size = fabs(seconds);
    if (size == 0) {
        return short_format("0 s");
    }
    if (size < 1e-3) {
        return short_format("%.*f us", size < 1e-5 ? 2 : 0, seconds * 1e6);
    }
    if (size < 1) {
        return short_format("%.*f ms", size < 1e-2 ? 2 : 1, seconds * 1e3);
    }
    return short_format("%.*f s", size < 10 ? 2 : 1, seconds);
}
