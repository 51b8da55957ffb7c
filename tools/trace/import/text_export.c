#include <errno.h>
#include <string.h>

#include "common/results/gaps.h"
#include "common/support/text.h"
#include "trace/import/text_form.h"

const char *const text_form_words[WORD_COUNT] = {
    "name",        "alloc",        "resize",      "retag",  "free",     "free-tags",  "define",
    "use",         "repeat",       "load",        "access", "sample",   "touch",      "outside",
    "usage",       "refused",      "level",       "frame",  "step",     "end",        "program",
    "description", "pointer-size", "frame-calls", "gap",    "accesses", "incomplete", "doom-policy",
    "never-move",  "lines",        "malloc-only"};

const char *const text_form_fields[TRACE_FRAME + 1] = {
    [TRACE_NAME] = "i",    [TRACE_ALLOC] = "ist",    [TRACE_RESIZE] = "iv", [TRACE_RETAG] = "it",
    [TRACE_FREE] = "i",    [TRACE_FREE_TAGS] = "tv", [TRACE_DEFINE] = "is", [TRACE_USE] = "it",
    [TRACE_REPEAT] = "iv", [TRACE_LOAD] = "iv",      [TRACE_ACCESS] = "i",  [TRACE_LEVEL] = "i",
    [TRACE_FRAME] = "v",   [TRACE_SAMPLE] = "it",    [TRACE_TOUCH] = "it",  [TRACE_OUTSIDE] = "ist",
    [TRACE_USAGE] = "ivt", [TRACE_REFUSED] = "ist"};

const char *const object_field_names[FIELD_COUNT] = {
    "site", "name",    "owned", "placement", "pool",   "align",   "caps",
    "load", "rebuilt", "fill",  "rest",      "mapped", "scratch", "late-owner"};

/* Several times faster than fprintf(), over millions of lines. */
static void put_number(FILE *file, char before, uint32_t number)
{
    char digits[10];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    putc_unlocked(before, file);
    while (count > 0) {
        putc_unlocked(digits[--count], file);
    }
}

static void put_quoted(FILE *file, const char *text)
{
    const bool is_plain = strcmp(printable(text).text, text) == 0;
    fputs(" \"", file);
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\') {
            fprintf(file, "\\%c", byte);
        } else if (!is_plain && (byte < ' ' || byte > '~')) {
            fprintf(file, "\\x%02X", byte);
        } else {
            fputc(byte, file);
        }
    }
    fputc('"', file);
}

static void put_counts(FILE *file, const trace_counts *counts)
{
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        put_number(file, ' ', counts->of[kind]);
    }
    if (counts->lines != 0) {
        put_number(file, ' ', counts->lines);
    }
}

static void put_touch(FILE *file, trace_touch touch)
{
    put_number(file, ' ', touch.first);
    put_number(file, ' ', touch.length);
    if (touch.times > 1) {
        put_number(file, ' ', touch.times);
        put_number(file, ' ', touch.stride);
    }
}

static void put_object(FILE *file, const trace_object *object, bool cached)
{
    const uint32_t values[FIELD_COUNT] = {
        object->site,          object->name,       object->owned && !cached,
        object->placement,     object->pool,       object->alignment,
        object->caps,          object->load_bytes, object->rebuilt,
        object->fill_tag,      object->rest_tag,   object->mapped,
        object->scratch_bytes, object->late_owner};
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        if (values[field] != 0 || (field == FIELD_LOAD && cached && !object->rebuilt)) {
            fprintf(file, " %s", object_field_names[field]);
            put_number(file, '=', values[field]);
        }
    }
    for (uint32_t i = 0; i < object->step_count; i++) {
        fprintf(file, "\n%s", text_form_words[WORD_STEP]);
        put_number(file, ' ', object->steps[i].id);
        put_number(file, ' ', object->steps[i].tag);
        put_counts(file, &object->steps[i].counts);
    }
}

static bool put_event(void *file, const trace_event *event, failure *why)
{
    fputs_unlocked(text_form_words[event->kind], file);
    for (const char *field = text_form_fields[event->kind]; *field; field++) {
        put_number(file, ' ',
                   *field == 'i'   ? event->id
                   : *field == 't' ? event->tag
                   : *field == 'v' ? event->value
                                   : event->object->size);
    }
    if (event->kind == TRACE_NAME) {
        put_quoted(file, event->text);
    } else if (event->kind == TRACE_ACCESS) {
        put_counts(file, event->counts);
    } else if (event->kind == TRACE_TOUCH) {
        put_touch(file, event->touch);
    } else if (has_object(event)) {
        put_object(file, event->object, event->kind == TRACE_DEFINE);
    }
    putc_unlocked('\n', file);
    return !ferror_unlocked(file) || fail(why, "cannot write the text: %s", strerror(errno));
}

static void put_header(FILE *file, const trace_header *header)
{
    fprintf(file, TEXT_FORM_SIGNATURE " %d\n%s", TEXT_FORM_VERSION, text_form_words[WORD_PROGRAM]);
    put_quoted(file, header->program);
    fprintf(file, "\n%s", text_form_words[WORD_DESCRIPTION]);
    put_quoted(file, header->description);
    fprintf(file, "\n%s %u\n", text_form_words[WORD_POINTER_SIZE], header->pointer_size);
    if (header->frame_calls != 0) {
        fprintf(file, "%s %u\n", text_form_words[WORD_FRAME_CALLS], header->frame_calls);
    }
    for (history_gap gap = 0; gap < GAPS; gap++) {
        if (has_gap(header->gaps, gap)) {
            fprintf(file, "%s %s\n", text_form_words[WORD_GAP], gap_words[gap]);
        }
    }
    for (size_t flag = 0; flag < TRACE_FLAGS; flag++) {
        if (header->flags[flag] || flag == 0) { /* "accesses" is stated either way */
            fprintf(file, "%s %s\n", text_form_words[WORD_FIRST_FLAG + flag],
                    header->flags[flag] ? "yes" : "no");
        }
    }
}

bool export_text(trace_reader *reader, FILE *file, failure *why)
{
    put_header(file, trace_reader_header(reader));
    if (!trace_read_all(reader, put_event, file, why)) {
        return false;
    }
    fprintf(file, "%s\n", text_form_words[WORD_END]);
    return true;
}
