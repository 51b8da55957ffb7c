#include "common/hints/hints.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/lines.h"
#include "common/support/memory.h"
#include "common/support/text.h"
#include "common/support/units.h"

#define FORMAT_PHRASE "zonekit hints, format"

#define LEAVE_NAME "ZONE_HEAT_LEAVE"
#define FROM_NAME "ZONE_SIZE_FROM"

/* Format 2 added grades of heat, ranges of sizes, and series. */
enum { FIRST_FORMAT = 1, HINTS_FORMAT = 2 };
enum { FIELD_SIZE, FIELD_TAG, FIELD_OWNED, FIELD_HEAT, FIELD_BRIEF, FIELD_COUNT };

static const char *const heat_names[] = {"ZONE_HEAT_UNKNOWN", "ZONE_HEAT_COLD", "ZONE_HEAT_HOT"};

static uint64_t key_of(const zone_hint *hint)
{
    return (uint64_t)hint->size << 16 | (uint64_t)hint->tag << 8 | hint->owned;
}

int compare_hints(const void *a, const void *b)
{
    return COMPARE(key_of(a), key_of(b));
}

int compare_hints_for_glib(const void *a, const void *b, void *unused)
{
    (void)unused;
    return compare_hints(a, b);
}

void sort_hints(void *items, size_t count, size_t item_size)
{
    g_qsort_with_data(items, (int)count, item_size, compare_hints_for_glib, NULL);
}

typedef struct hint_parser {
    ARRAY_OF(zone_hint) hints;
    bool in_comment;
    long format; /* 0 until the first line has been read */
} hint_parser;

static bool parse_format(hint_parser *parser, char *line, failure *why)
{
    const char *phrase = strcasestr(line, FORMAT_PHRASE);
    if (!phrase) {
        return fail(why, "not a hints file: those start with /* " FORMAT_PHRASE " %d */",
                    HINTS_FORMAT);
    }
    parser->format = strtol(phrase + strlen(FORMAT_PHRASE), NULL, 10);
    return (parser->format >= FIRST_FORMAT && parser->format <= HINTS_FORMAT) ||
           fail(why, "hints format %ld is unknown to this release, which reads formats %d to %d",
                parser->format, FIRST_FORMAT, HINTS_FORMAT);
}

static void blank_comments(hint_parser *parser, char *line)
{
    for (char *at = line; *at; at++) {
        if (!parser->in_comment && strncmp(at, "//", 2) == 0) {
            *at = '\0';
            return;
        }
        if (strncmp(at, parser->in_comment ? "*/" : "/*", 2) == 0) {
            parser->in_comment = !parser->in_comment;
            *at++ = ' ';
            *at = ' ';
        } else if (parser->in_comment) {
            *at = ' ';
        }
    }
}

static bool check_not_octal(const char *number, failure *why)
{
    return number[0] != '0' || !isdigit((unsigned char)number[1]) ||
           fail(why, "a compiler would read '%s' as octal: drop the zero", number);
}

/* Reads NAME(number). Takes only what the compiler would, so that the file still serves both. */
static bool parse_macro(const hint_parser *parser, char *field, const char *name,
                        const char *advice, uint64_t *value, failure *why)
{
    char *const open = strchr(field, '(');
    char *const last = field + strlen(field) - 1;
    if (parser->format == FIRST_FORMAT) {
        return fail(why, "%s needs 'format 2' in the first line", name);
    }
    if (open != NULL && *last == ')') {
        *open = *last = '\0';
        const char *const number = trim(open + 1);
        if (strcasecmp(trim(field), name) == 0 && isdigit((unsigned char)*number)) {
            char *end = NULL;
            *value = strtoull(number, &end, 0);
            if (!check_not_octal(number, why)) {
                return false;
            }
            if (*end == '\0') {
                return true;
            }
        }
    }
    return fail(why, "%s: a whole number, without a unit", advice);
}

static bool parse_heat(const hint_parser *parser, char *field, size_t *heat, failure *why)
{
    uint64_t k = 0;
    if (strcasestr(field, "leave") == NULL && strchr(field, '(') == NULL) {
        return choose_word("heat", field, heat_names, COUNT_OF(heat_names), heat, why);
    }
    const bool ok =
        parse_macro(parser, field, LEAVE_NAME, "to leave 96K, write " LEAVE_NAME "(96)", &k, why);
    *heat = ZONE_HEAT_LEAVE((size_t)MIN(k, HINT_LEAVE_MAX_K));
    return ok && (k <= HINT_LEAVE_MAX_K ||
                  fail(why, LEAVE_NAME " counts in K, up to %d", HINT_LEAVE_MAX_K));
}

static bool parse_hint_size(const hint_parser *parser, char *field, uint64_t *size, failure *why)
{
    uint64_t least = 0;
    if (strcasestr(field, "from") == NULL && strchr(field, '(') == NULL) {
        return parse_count(field, UINT32_MAX, size, why);
    }
    const bool ok = parse_macro(parser, field, FROM_NAME,
                                "for 1K and more, write " FROM_NAME "(1024)", &least, why);
    *size = ZONE_SIZE_FROM(least);
    return ok && (least < ZONE_SIZE_FROM(0) || fail(why, FROM_NAME " takes less than 2G"));
}

static bool parse_fields(const hint_parser *parser, char *inside, zone_hint *hint, failure *why)
{
    char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        char *field = strsep(&inside, ",");
        if (!field || (i + 1 == FIELD_COUNT && inside)) {
            return fail(why, "a hint has five fields: {size, tag, owned, heat, brief}");
        }
        fields[i] = trim(field);
        if (!check_not_octal(fields[i], why)) {
            return false;
        }
    }
    uint64_t size = 0;
    uint64_t tag = 0;
    size_t heat = 0;
    bool owned = false;
    bool brief = false;
    if (!parse_hint_size(parser, fields[FIELD_SIZE], &size, why) ||
        !parse_count(fields[FIELD_TAG], ZONE_TAG_MAX, &tag, why) ||
        !parse_flag(fields[FIELD_OWNED], &owned, why) ||
        !parse_heat(parser, fields[FIELD_HEAT], &heat, why) ||
        !parse_flag(fields[FIELD_BRIEF], &brief, why)) {
        return false;
    }
    *hint = (zone_hint){(uint32_t)size, (uint8_t)tag, owned, (uint8_t)heat, brief};
    return tag != 0 || fail(why, "tags start at 1");
}

static bool parse_line(hint_parser *parser, char *line, failure *why)
{
    if (*line && parser->format == 0 && !parse_format(parser, line, why)) {
        return false;
    }
    blank_comments(parser, line);
    while (*(line += strspn(line, " \t,"))) {
        char *end = strchr(line, '}');
        if (*line != '{' || !end) {
            return fail(why, "expected a hint such as {64000, 1, 0, ZONE_HEAT_HOT, 0},");
        }
        if (parser->hints.count == HINTS_MAX) {
            return fail(why, "more hints than the limit of %d", HINTS_MAX);
        }
        *end = '\0';
        zone_hint hint = {0};
        if (!parse_fields(parser, line + 1, &hint, why)) {
            return false;
        }
        ARRAY_PUSH(&parser->hints, hint);
        line = end + 1;
    }
    return true;
}

static bool parse_file(hint_parser *parser, FILE *file, failure *why)
{
    line_reader lines = {.file = file};
    char *line = NULL;
    line_status status;
    while ((status = line_read(&lines, &line, why)) == LINE_READ) {
        if (!parse_line(parser, line, why)) {
            return fail_at_line(&lines, why);
        }
    }
    return status == LINE_END && (parser->format != 0 || fail(why, "the file is empty")) &&
           (!parser->in_comment || fail(why, "a comment is never closed"));
}

static short_text size_text(uint32_t size)
{
    return size < ZONE_SIZE_FROM(0)
               ? short_format("%" PRIu32, size)
               : short_format(FROM_NAME "(%" PRIu32 ")", size - ZONE_SIZE_FROM(0));
}

static bool check_series(const hint_table *table, long format, failure *why)
{
    size_t series = 0;
    size_t turns = 1;
    for (size_t i = 1; i < table->count; i++) {
        const zone_hint *hint = &table->hints[i];
        turns = key_of(hint) == key_of(hint - 1) ? turns + 1 : 1;
        if (turns == 1) {
            continue;
        }
        const printable_text key = printable_format(
            "size %s, tag %u and owned %u", size_text(hint->size).text, hint->tag, hint->owned);
        if (format == FIRST_FORMAT) {
            return fail(why, "two hints have %s; a series needs 'format 2' in the first line",
                        key.text);
        }
        if (turns > HINT_TURNS_MAX) {
            return fail(why, "the series with %s has more hints than the limit of %d", key.text,
                        HINT_TURNS_MAX);
        }
        if (turns == 2 && ++series > ZONE_HINT_SERIES_MAX) {
            return fail(why, "the hints with %s are one series more than the limit of %d", key.text,
                        ZONE_HINT_SERIES_MAX);
        }
    }
    return true;
}

bool hints_read(hint_table *table, FILE *file, failure *why)
{
    hint_parser parser = {0};
    const bool parsed = parse_file(&parser, file, why);
    *table = (hint_table){parser.hints.items, parser.hints.count};
    sort_hints(table->hints, table->count, sizeof *table->hints);
    if (parsed && check_series(table, parser.format, why)) {
        return true;
    }
    hints_free(table);
    return false;
}

bool hints_load(hint_table *table, const char *path, failure *why)
{
    *table = (hint_table){0};
    FILE *file = input_open(path, why);
    return file && input_close(file, hints_read(table, file, why), path, why);
}

void hints_free(hint_table *table)
{
    free(table->hints);
    *table = (hint_table){0};
}

/* A space parts any two characters that would open or close a comment, or start a trigraph. */
static void write_comment(FILE *file, const char *opening, const char *text)
{
    const printable_text safe = printable(text);
    fprintf(file, "/* %s", opening);
    for (const char *at = safe.text; *at; at++) {
        fputc(*at, file);
        if (strncmp(at, "*/", 2) == 0 || strncmp(at, "/*", 2) == 0 || strncmp(at, "??", 2) == 0) {
            fputc(' ', file);
        }
    }
    fputs(" */", file);
}

static short_text heat_text(unsigned heat)
{
    return heat < COUNT_OF(heat_names)
               ? short_format("%s", heat_names[heat])
               : short_format(LEAVE_NAME "(%u)", (heat - ZONE_HEAT_HOT) * (ZONE_LEAVE_UNIT / 1024));
}

static void write_hint(FILE *file, const noted_hint *noted)
{
    const zone_hint *hint = &noted->hint;
    fprintf(file, "{%8s, %3u, %5u, %21s, %5u},", size_text(hint->size).text, hint->tag, hint->owned,
            heat_text(hint->heat).text, hint->brief);
    if (noted->note && *noted->note) {
        fputc(' ', file);
        write_comment(file, "", noted->note);
    }
    fputc('\n', file);
}

void hints_write(FILE *file, const char *origin, const noted_hint *hints, size_t count)
{
    fprintf(file, "/* " FORMAT_PHRASE " %d */\n", HINTS_FORMAT);
    write_comment(file, "Learned from ", origin);
    fputs("\n/* For --hints, and to #include inside a zone_hint array. Keep the lines in order.\n"
          "     size  tag  owned                   heat  brief */\n",
          file);
    /* C has no empty arrays, so an empty table gets one hint that says nothing. */
    g_autofree noted_hint *sorted = allocate(count, sizeof *sorted);
    sorted->hint.tag = ZONE_TAG_STATIC;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = hints[i];
    }
    sort_hints(sorted, count, sizeof *sorted);
    for (size_t i = 0; i == 0 || i < count; i++) {
        write_hint(file, &sorted[i]);
    }
}
