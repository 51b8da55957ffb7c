#include "trace/names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/memory.h"

typedef struct name_entry {
    const char *text;
    uint32_t id;
    char storage[];
} name_entry;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const name_entry *)a)->text, ((const name_entry *)b)->text);
}

bool name_table_intern(name_table *table, const char *text, uint32_t *id, failure *why)
{
    *id = 0;
    if (!text || !*text) {
        return true;
    }
    const size_t length = strlen(text);
    const name_entry wanted = {.text =
                                   text + (length > TRACE_TEXT_MAX ? length - TRACE_TEXT_MAX : 0)};
    name_entry *const *found = tfind(&wanted, &table->tree, compare_names);
    if (found) {
        *id = (*found)->id;
        return true;
    }
    const size_t size = strlen(wanted.text) + 1;
    name_entry *entry = allocate(1, sizeof *entry + size);
    entry->text = memcpy(entry->storage, wanted.text, size);
    *id = entry->id = ++table->count;
    must_have(tsearch(entry, &table->tree, compare_names));
    const trace_event event = {.kind = TRACE_NAME, .id = *id, .text = wanted.text};
    return trace_write(table->writer, &event, why);
}

void name_table_free(name_table *table)
{
    tdestroy(table->tree, free);
}
