/* Gives each distinct text a name id, writing its TRACE_NAME when it first appears. */
#ifndef ZONEKIT_TRACE_NAMES_H
#define ZONEKIT_TRACE_NAMES_H

#include "trace/trace.h"

/* Start with {.writer = writer}. */
typedef struct name_table {
    trace_writer *writer;
    void *tree;
    uint32_t count;
} name_table;

/* NULL and "" get id 0. Of an overlong text, such as a path, the end is kept. */
bool name_table_intern(name_table *table, const char *text, uint32_t *id, failure *why);
void name_table_free(name_table *table);

#endif
