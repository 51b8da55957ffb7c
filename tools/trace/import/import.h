/* Makes traces of other forms. docs/importing.md describes them. */
#ifndef ZONEKIT_IMPORT_IMPORT_H
#define ZONEKIT_IMPORT_IMPORT_H

#include <stdint.h>
#include <stdio.h>

#include "common/support/error.h"

typedef enum import_format {
    IMPORT_TEXT,
    IMPORT_CAPTURE,
    IMPORT_REP,
    IMPORT_MTRACE,
    IMPORT_DETECT
} import_format;
extern const char *const import_format_names[IMPORT_DETECT];

enum { IMPORT_DEFAULT_CALLS_PER_FRAME = 100 };

typedef struct import_options {
    import_format format;
    const char *label;        /* the input's name, to describe a trace that does not do so itself */
    uint32_t calls_per_frame; /* for forms without frames; at least 1 */
} import_options;

/* Nothing is written unless all of `input` is valid. `warning` receives what the user should
 * know of a successful import, such as a lost end, or "". */
bool import_trace(FILE *input, FILE *trace, const import_options *options, failure *warning,
                  failure *why);

#endif
