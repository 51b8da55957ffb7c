/* Mends the check of each line, as otherwise no mutation would get past it. */
#include <stdlib.h>
#include <string.h>

#include "common/support/memory.h"
#include "harness.h"
#include "zonekit/capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *log = memcpy(allocate(size + 1, 1), data, size);
    for (char *marker = log; (marker = strstr(marker, CAPTURE_MARKER)); marker++) {
        const char *end = strchr(marker + 1, CAPTURE_TERMINATOR);
        if (end && end - marker > CAPTURE_CHECK_DIGITS && end[1] == '\n') {
            capture_append_check(marker, (size_t)(end - marker) - CAPTURE_CHECK_DIGITS);
        }
    }
    exercise_import(IMPORT_DETECT, log, size);
    free(log);
    return 0;
}
