/* What the user may choose of an import. */
#ifndef ZONEKIT_IMPORT_OPTIONS_H
#define ZONEKIT_IMPORT_OPTIONS_H

#include <stdint.h>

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

#endif
