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

enum { HINTS_FORMAT = 1 };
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

typedef struct hint_parser {
    ARRAY_OF(zone_hint) hints;
    bool in_comment;
    bool has_format;
} hint_parser;

static bool parse_format(hint_parser *parser, char *line, failure *why)
{
    const char *phrase = strcasestr(line, FORMAT_PHRASE);
    if (!phrase) {
        return fail(why, "not a hints file: those start with /* " FORMAT_PHRASE " %d */",
                    HINTS_FORMAT);
    }
    const long format = strtol(phrase + strlen(FORMAT_PHRASE), NULL, 10);
    parser->has_format = true;
    return format == HINTS_FORMAT ||
           fail(why, "hints format %ld is unknown to this release, which reads format %d", format,
                HINTS_FORMAT);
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

static bool parse_fields(char *inside, zone_hint *hint, failure *why)
{
    const char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        char *field = strsep(&inside, ",");
        if (!field || (i + 1 == FIELD_COUNT && inside)) {
            return fail(why, "a hint has five fields: {size, tag, owned, heat, brief}");
        }
        fields[i] = trim(field);
        if (fields[i][0] == '0' && isdigit((unsigned char)fields[i][1])) {
            return fail(why, "a compiler would read '%s' as octal: drop the zero", fields[i]);
        }
    }
    uint64_t size = 0;
    uint64_t tag = 0;
    size_t heat = 0;
    bool owned = false;
    bool brief = false;
    if (!parse_count(fields[FIELD_SIZE], UINT32_MAX, &size, why) ||
        !parse_count(fields[FIELD_TAG], ZONE_TAG_MAX, &tag, why) ||
        !parse_flag(fields[FIELD_OWNED], &owned, why) ||
        !choose_word("heat", fields[FIELD_HEAT], heat_names, COUNT_OF(heat_names), &heat, why) ||
        !parse_flag(fields[FIELD_BRIEF], &brief, why)) {
        return false;
    }
    *hint = (zone_hint){(uint32_t)size, (uint8_t)tag, owned, (uint8_t)heat, brief};
    return tag != 0 || fail(why, "tags start at 1");
}

static bool parse_line(hint_parser *parser, char *line, failure *why)
{
    if (*line && !parser->has_format && !parse_format(parser, line, why)) {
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
        if (!parse_fields(line + 1, &hint, why)) {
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
    return status == LINE_END && (parser->has_format || fail(why, "the file is empty")) &&
           (!parser->in_comment || fail(why, "a comment is never closed"));
}

static bool check_distinct(const hint_table *table, failure *why)
{
    for (size_t i = 1; i < table->count; i++) {
        const zone_hint *hint = &table->hints[i];
        if (key_of(hint) == key_of(hint - 1)) {
            return fail(why, "two hints have size %" PRIu32 ", tag %u and owned %u", hint->size,
                        hint->tag, hint->owned);
        }
    }
    return true;
}

bool hints_read(hint_table *table, FILE *file, failure *why)
{
    hint_parser parser = {0};
    const bool parsed = parse_file(&parser, file, why);
    ARRAY_SORT(&parser.hints, compare_hints);
    *table = (hint_table){parser.hints.items, parser.hints.count};
    if (parsed && check_distinct(table, why)) {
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

static void write_hint(FILE *file, const noted_hint *noted)
{
    const zone_hint *hint = &noted->hint;
    fprintf(file, "{%8" PRIu32 ", %3u, %5u, %17s, %5u},", hint->size, hint->tag, hint->owned,
            heat_names[hint->heat], hint->brief);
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
          "     size  tag  owned               heat  brief */\n",
          file);
    /* C has no empty arrays, so an empty table gets one hint that says nothing. */
    g_autofree noted_hint *sorted = allocate(count, sizeof *sorted);
    sorted->hint.tag = ZONE_TAG_STATIC;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = hints[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_hints);
    for (size_t i = 0; i == 0 || i < count; i++) {
        write_hint(file, &sorted[i]);
    }
}
