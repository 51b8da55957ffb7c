/* Hints that load must be written and load again unchanged, with the input as every note. */
#include "common/hints/hints.h"

#include <stdlib.h>
#include <string.h>

#include "common/support/memory.h"
#include "harness.h"

static bool read_bytes(hint_table *table, const void *data, size_t size, failure *why)
{
    FILE *file = open_bytes(data, size);
    const bool loaded = hints_read(table, file, why);
    fclose(file);
    return loaded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    failure why;
    hint_table table;
    if (!read_bytes(&table, data, size, &why)) {
        return 0;
    }
    char *note = memcpy(allocate(size + 1, 1), data, size);
    noted_hint *noted = allocate(table.count, sizeof *noted);
    for (size_t i = 0; i < table.count; i++) {
        noted[i] = (noted_hint){table.hints[i], note};
    }
    char *text = NULL;
    size_t text_size = 0;
    FILE *file = must_have(open_memstream(&text, &text_size));
    hints_write(file, note, noted, table.count);
    fclose(file);
    hint_table again;
    require(read_bytes(&again, text, text_size, &why), &why);
    fail(&why, "the hints changed");
    require(table.count == 0 ||
                (again.count == table.count &&
                 !memcmp(again.hints, table.hints, table.count * sizeof(zone_hint))),
            &why);
    hints_free(&again);
    hints_free(&table);
    free(text);
    free(noted);
    free(note);
    return 0;
}
