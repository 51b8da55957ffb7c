/* cmocka, and short ways to make and read traces. */
#ifndef ZONEKIT_TESTS_FORMATS_HELPERS_H
#define ZONEKIT_TESTS_FORMATS_HELPERS_H

#include "../replay/testing.h"
#include "common/support/memory.h"
#include "trace/import/import.h"
#include "trace/trace.h"

#define SAMPLES ZONEKIT_SOURCE_DIR "/tests/formats/samples/"

typedef struct bytes {
    char *data; /* followed by a NUL; to be freed */
    size_t size;
} bytes;

FILE *open_text(const char *text);
FILE *collect_into(bytes *target);
bytes read_file(const char *path);

/* `exported` is the stored text of any format, but for the version that it states. */
void assert_exported_as(const char *exported, const char *path);

void assert_mentions(const char *text, const char *part);

/* The trace as text, to be freed; NULL if it is refused. */
char *export_bytes(bytes trace, failure *why);

/* Imports and exports. Returns the text, to be freed; NULL if the input is refused. Either way
 * `why` receives what the user would be told. */
char *convert(const char *input, failure *why);
char *convert_bytes(bytes input, failure *why);
char *convert_file(const char *path, failure *why);

void assert_import_refused(const char *input, const char *cause);

#endif
