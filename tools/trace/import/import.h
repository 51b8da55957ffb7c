/* Makes traces of other forms. docs/importing.md describes them. */
#ifndef ZONEKIT_IMPORT_IMPORT_H
#define ZONEKIT_IMPORT_IMPORT_H

#include <stdint.h>
#include <stdio.h>

#include "trace/import/callers.h"

typedef enum import_format {
    IMPORT_TEXT,
    IMPORT_CAPTURE,
    IMPORT_REP,
    IMPORT_MTRACE,
    IMPORT_ESP_IDF,
    IMPORT_HEAPTRACK,
    IMPORT_DETECT
} import_format;
extern const char *const import_format_names[IMPORT_DETECT];

enum { IMPORT_DEFAULT_CALLS_PER_FRAME = 100 };

/* Where the call is that returns to `address`; no function if that is unknown. `module` is the file
 * that the log names for it, or NULL in a firmware. The texts last as long as `context`. */
typedef source_place caller_finder(void *context, const char *module, uint64_t address);

typedef struct import_options {
    import_format format;
    const char *label;        /* the input's name, to describe a trace that does not do so itself */
    uint32_t calls_per_frame; /* for forms without frames; at least 1 */
    word_list wrappers;       /* as for is_wrapper() */
    caller_finder *find_caller; /* optional */
    void *context;
} import_options;

/* Nothing is written unless all of `input`, which may be compressed, is valid. `warnings` receives
 * a line for each thing that the user should know of a successful import, such as a lost end. */
bool import_trace(FILE *input, FILE *trace, const import_options *options, GString *warnings,
                  failure *why);

#endif
