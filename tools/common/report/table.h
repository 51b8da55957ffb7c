/* Columns of text that line up. */
#ifndef ZONEKIT_REPORT_TABLE_H
#define ZONEKIT_REPORT_TABLE_H

#include <stdio.h>

#include "common/support/memory.h"
#include "common/support/printable.h"

/* Start with {.layout = "lrr"}: a letter for each column, to align it left or right. */
typedef struct table {
    const char *layout;
    ARRAY_OF(char *) cells;
} table;

/* Appends a cell; rows wrap by themselves. The text is made safe for a terminal. */
#define table_cell(grid, ...) table_add(grid, printable_format(__VA_ARGS__).text)
void table_add(table *grid, const char *safe_text);

/* Appends a cell for each part of `titles` between bars, as in "Pool|Size". */
void table_titles(table *grid, const char *titles);

/* Prints each row after `indent`, and empties the table. */
void table_print(table *grid, FILE *out, const char *indent);
void table_clear(table *grid);

#endif
