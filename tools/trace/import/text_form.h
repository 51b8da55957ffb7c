/* The text form of a trace. docs/trace-format.md specifies it. */
#ifndef ZONEKIT_IMPORT_TEXT_FORM_H
#define ZONEKIT_IMPORT_TEXT_FORM_H

#include "trace/trace.h"

#define TEXT_FORM_SIGNATURE "zonekit-trace"
enum { TEXT_FORM_VERSION = 2 };

/* The first word of each line: one for each trace_kind, and then these. */
enum {
    WORD_STEP = TRACE_FRAME + 1,
    WORD_END,
    WORD_PROGRAM,
    WORD_DESCRIPTION,
    WORD_POINTER_SIZE,
    WORD_FRAME_CALLS,
    WORD_GAP,
    WORD_FIRST_FLAG,
    WORD_COUNT = WORD_FIRST_FLAG + TRACE_FLAGS
};
extern const char *const text_form_words[WORD_COUNT];

/* The numbers after an event's word, by trace_kind: 'i' for its id, 't' its tag, 'v' its value
 * and 's' its object's size. */
extern const char *const text_form_fields[TRACE_FRAME + 1];

/* An object's KEY=NUMBER fields. Those from FIELD_LOAD on belong to cached objects. */
typedef enum object_field {
    FIELD_SITE,
    FIELD_NAME,
    FIELD_OWNED,
    FIELD_PLACEMENT,
    FIELD_POOL,
    FIELD_ALIGN,
    FIELD_CAPS,
    FIELD_LOAD,
    FIELD_REBUILT,
    FIELD_FILL,
    FIELD_REST,
    FIELD_MAPPED,
    FIELD_SCRATCH,
    FIELD_LATE_OWNER,
    FIELD_COUNT
} object_field;
extern const char *const object_field_names[FIELD_COUNT];

bool export_text(trace_reader *reader, FILE *file, failure *why);

#endif
