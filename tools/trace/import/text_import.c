#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/support/memory.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "trace/import/job.h"
#include "trace/import/text_form.h"

typedef struct text_parser {
    import_job *job;
    bool ended;
    /* A definition is written once the steps that follow it have been read. */
    uint64_t definition_line; /* 0 if none waits */
    uint32_t defined_id;
    trace_object object;
    ARRAY_OF(trace_step) steps;
} text_parser;

static bool take_32_bits(char **cursor, const char *what, uint32_t *number, failure *why)
{
    uint64_t wide = 0;
    const bool taken = take_number(cursor, what, UINT32_MAX, &wide, why);
    *number = (uint32_t)wide;
    return taken;
}

static bool take_byte(char **cursor, const char *what, uint8_t limit, uint8_t *number, failure *why)
{
    uint64_t wide = 0;
    const bool taken = take_number(cursor, what, limit, &wide, why);
    *number = (uint8_t)wide;
    return taken;
}

static bool take_counts(char **cursor, trace_counts *counts, failure *why)
{
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        if (!take_32_bits(cursor, "one of the six counts", &counts->of[kind], why)) {
            return false;
        }
    }
    return true;
}

static bool has_more(char **cursor)
{
    *cursor = skip_space(*cursor);
    return isdigit((unsigned char)**cursor);
}

static bool take_touch(char **cursor, trace_touch *touch, failure *why)
{
    uint64_t stride = 0;
    *touch = (trace_touch){.times = 1};
    const bool taken = take_32_bits(cursor, "the first grain", &touch->first, why) &&
                       take_byte(cursor, "the length", UINT8_MAX, &touch->length, why) &&
                       (!has_more(cursor) ||
                        (take_byte(cursor, "the count of runs", UINT8_MAX, &touch->times, why) &&
                         take_number(cursor, "the stride", UINT16_MAX, &stride, why)));
    touch->stride = (uint16_t)stride;
    return taken;
}

static bool take_escape(char **cursor, char *letter, failure *why)
{
    const char *at = *cursor;
    if (*at == '"' || *at == '\\') {
        *letter = *(*cursor)++;
        return true;
    }
    if (tolower((unsigned char)*at) == 'x' && isxdigit((unsigned char)at[1]) &&
        isxdigit((unsigned char)at[2])) {
        const char digits[] = {at[1], at[2], '\0'};
        *letter = (char)strtol(digits, NULL, 16);
        *cursor += sizeof digits;
        return *letter != '\0' || fail(why, "text cannot hold \\x00");
    }
    return fail(why, "a backslash must start \\\\, \\\" or \\xNN");
}

/* Quoted with escapes, or else the rest of the line as it stands. */
static bool take_text(char **cursor, char text[TRACE_TEXT_MAX + 1], failure *why)
{
    *cursor = trim(*cursor);
    const bool quoted = **cursor == '"';
    *cursor += quoted;
    size_t length = 0;
    while (**cursor && !(quoted && **cursor == '"')) {
        if (length == TRACE_TEXT_MAX) {
            return fail(why, "the text is longer than the limit of %d bytes", TRACE_TEXT_MAX);
        }
        text[length] = *(*cursor)++;
        if (quoted && text[length] == '\\' && !take_escape(cursor, &text[length], why)) {
            return false;
        }
        length++;
    }
    text[length] = '\0';
    if (quoted && **cursor != '"') {
        return fail(why, "the text has no closing quote");
    }
    *cursor += quoted;
    return true;
}

static bool take_object_fields(char **cursor, trace_object *object, bool cached, failure *why)
{
    static const uint32_t limits[FIELD_COUNT] = {
        UINT32_MAX, UINT32_MAX, 1, ZONE_PLACE_FIXED, UINT8_MAX,    UINT32_MAX,
        UINT32_MAX, UINT32_MAX, 1, ZONE_TAG_MAX,     ZONE_TAG_MAX, 1,
        UINT32_MAX, 1};
    uint64_t values[FIELD_COUNT] = {0};
    bool given[FIELD_COUNT] = {false};
    while (**cursor && **cursor != '#') {
        char *value = *cursor + strcspn(*cursor, "=");
        if (*value != '=') {
            return fail(why, "expected KEY=NUMBER, not '%s'", *cursor);
        }
        *value++ = '\0';
        size_t field = 0;
        if (!choose_word("key", trim(*cursor), object_field_names,
                         cached ? FIELD_COUNT : FIELD_LOAD, &field, why) ||
            !take_number(&value, object_field_names[field], limits[field], &values[field], why)) {
            return false;
        }
        if (given[field]) {
            return fail(why, "'%s' is given twice", object_field_names[field]);
        }
        given[field] = true;
        *cursor = trim(value);
    }
    const bool loads_whole = !given[FIELD_LOAD] && !values[FIELD_REBUILT];
    *object = (trace_object){
        .size = object->size,
        .site = (uint32_t)values[FIELD_SITE],
        .name = (uint32_t)values[FIELD_NAME],
        .owned = values[FIELD_OWNED] || cached,
        .placement = (uint8_t)values[FIELD_PLACEMENT],
        .pool = (uint8_t)values[FIELD_POOL],
        .alignment = (uint32_t)values[FIELD_ALIGN],
        .caps = (uint32_t)values[FIELD_CAPS],
        .rebuilt = values[FIELD_REBUILT],
        .mapped = values[FIELD_MAPPED],
        .late_owner = values[FIELD_LATE_OWNER],
        .load_bytes = loads_whole ? object->size : (uint32_t)values[FIELD_LOAD],
        .fill_tag = (uint8_t)values[FIELD_FILL],
        .rest_tag = (uint8_t)values[FIELD_REST],
        .scratch_bytes = (uint32_t)values[FIELD_SCRATCH],
    };
    return true;
}

static bool take_fields(text_parser *parser, char **cursor, trace_event *event, failure *why)
{
    bool taken = true;
    for (const char *field = text_form_fields[event->kind]; *field && taken; field++) {
        taken = *field == 'i'   ? take_32_bits(cursor, "the id", &event->id, why)
                : *field == 't' ? take_byte(cursor, "the tag", ZONE_TAG_MAX, &event->tag, why)
                : *field == 'v' ? take_32_bits(cursor, "the last number", &event->value, why)
                                : take_32_bits(cursor, "the size", &parser->object.size, why);
    }
    return taken;
}

static bool read_event(text_parser *parser, trace_kind kind, char *cursor, failure *why)
{
    trace_event event = {.kind = (uint8_t)kind};
    trace_counts counts = {0};
    char text[TRACE_TEXT_MAX + 1];
    bool taken = take_fields(parser, &cursor, &event, why);
    if (kind == TRACE_NAME) {
        event.text = text;
        taken = taken && take_text(&cursor, text, why);
    } else if (kind == TRACE_ACCESS) {
        event.counts = &counts;
        taken = taken && take_counts(&cursor, &counts, why) &&
                (!has_more(&cursor) || take_32_bits(&cursor, "the lines", &counts.lines, why));
        parser->job->header.has_accesses = true;
        parser->job->header.has_lines |= counts.lines != 0;
    } else if (kind == TRACE_SAMPLE) {
        parser->job->header.has_lines = true;
    } else if (kind == TRACE_TOUCH) {
        taken = taken && take_touch(&cursor, &event.touch, why);
    } else if (has_object(&event)) {
        event.object = &parser->object;
        cursor = trim(cursor);
        taken = taken && take_object_fields(&cursor, &parser->object, kind == TRACE_DEFINE, why);
    }
    if (!taken || !take_end(&cursor, why)) {
        return false;
    }
    if (kind == TRACE_DEFINE) {
        parser->definition_line = parser->job->lines.number;
        parser->defined_id = event.id;
        return true;
    }
    return trace_write(parser->job->writer, &event, why);
}

static bool read_step(text_parser *parser, char *cursor, failure *why)
{
    trace_step step = {0};
    if (parser->definition_line == 0) {
        return fail(why, "a step must follow a definition or another step");
    }
    if (parser->steps.count == TRACE_STEPS_MAX) {
        return fail(why, "more steps than the limit of %d", TRACE_STEPS_MAX);
    }
    if (!take_32_bits(&cursor, "the id", &step.id, why) ||
        !take_byte(&cursor, "the tag", ZONE_TAG_MAX, &step.tag, why) ||
        !take_counts(&cursor, &step.counts, why)) {
        return false;
    }
    ARRAY_PUSH(&parser->steps, step);
    return take_end(&cursor, why);
}

static bool write_definition(text_parser *parser, failure *why)
{
    const uint64_t line = parser->definition_line;
    if (line == 0) {
        return true;
    }
    parser->object.steps = parser->steps.items;
    parser->object.step_count = (uint32_t)parser->steps.count;
    parser->steps.count = 0;
    parser->definition_line = 0;
    const trace_event event = {TRACE_DEFINE, 0, parser->defined_id, .object = &parser->object};
    if (!trace_write(parser->job->writer, &event, why)) {
        parser->job->lines.number = line;
        return false;
    }
    return true;
}

static bool take_flag(char **cursor, bool *flag, failure *why)
{
    const char *word = next_word(cursor);
    bool value = false;
    const bool taken = parse_flag(word ? word : "", &value, why);
    *flag |= value;
    return taken;
}

static bool take_gap(char **cursor, uint32_t *gaps, failure *why)
{
    const char *word = next_word(cursor);
    size_t gap = 0;
    const bool taken = choose_word("gap", word ? word : "", gap_words, GAPS, &gap, why);
    *gaps |= 1U << gap;
    return taken;
}

static bool read_other(text_parser *parser, size_t word, char **cursor, failure *why)
{
    trace_header *header = &parser->job->header;
    switch (word) {
    case WORD_PROGRAM:
        return take_text(cursor, header->program, why);
    case WORD_DESCRIPTION:
        return take_text(cursor, header->description, why);
    case WORD_POINTER_SIZE:
        return take_byte(cursor, "the size in bytes", TRACE_POINTER_SIZE_MAX, &header->pointer_size,
                         why);
    case WORD_FRAME_CALLS:
        return take_32_bits(cursor, "the count of calls", &header->frame_calls, why);
    case WORD_GAP:
        return take_gap(cursor, &header->gaps, why);
    case WORD_END:
        parser->ended = true;
        return true;
    default:
        return take_flag(cursor, &header->flags[word - WORD_FIRST_FLAG], why);
    }
}

static bool read_line(text_parser *parser, char *cursor, failure *why)
{
    const char *first = next_word(&cursor);
    size_t word = 0;
    if (parser->ended) {
        return fail(why, "'%s' comes after the end", first);
    }
    /* Without its line break, the last line may have lost digits. */
    if (!parser->job->lines.terminated && strcasecmp(first, text_form_words[WORD_END]) != 0) {
        return true;
    }
    if (!choose_word("event", first, text_form_words, WORD_COUNT, &word, why)) {
        return false;
    }
    if (word == WORD_STEP) {
        return read_step(parser, cursor, why);
    }
    if (!write_definition(parser, why)) {
        return false;
    }
    return word <= TRACE_FRAME ? read_event(parser, (trace_kind)word, cursor, why)
                               : read_other(parser, word, &cursor, why) && take_end(&cursor, why);
}

static bool read_signature(char *cursor, failure *why)
{
    uint64_t version = 0;
    if (strcasecmp(next_word(&cursor), TEXT_FORM_SIGNATURE) != 0) {
        return fail(why, "the text form starts with '" TEXT_FORM_SIGNATURE " %d'",
                    TEXT_FORM_VERSION);
    }
    return take_number(&cursor, "the format's version", UINT32_MAX, &version, why) &&
           take_end(&cursor, why) &&
           ((version >= 1 && version <= TEXT_FORM_VERSION) ||
            fail(why,
                 "text format %" PRIu64 " is unknown to this release, which reads formats 1 to %d",
                 version, TEXT_FORM_VERSION));
}

bool import_text(import_job *job, failure *why)
{
    text_parser parser = {.job = job};
    bool understood = read_signature(job->line, why) && import_advance(job, why);
    while (understood && job->line) {
        understood =
            (*job->line == '#' || read_line(&parser, job->line, why)) && import_advance(job, why);
    }
    free(parser.steps.items);
    if (understood && !parser.ended) {
        import_cut_short(job, "the text has no 'end' line");
    }
    return understood;
}
