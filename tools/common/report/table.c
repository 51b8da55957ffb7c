#include "common/report/table.h"

#include <stdlib.h>
#include <string.h>

enum { GUTTER = 2 };

void table_add(table *grid, const char *safe_text)
{
    ARRAY_PUSH(&grid->cells, g_strdup(safe_text));
}

void table_titles(table *grid, const char *titles)
{
    for (const char *end = titles; *end != '\0'; titles = end + 1) {
        end = strchrnul(titles, '|');
        table_cell(grid, "%.*s", (int)(end - titles), titles);
    }
}

void table_print(table *grid, FILE *out, const char *indent)
{
    const size_t columns = strlen(grid->layout);
    g_autofree int *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const int width = (int)g_utf8_strlen(grid->cells.items[i], -1);
        widths[i % columns] = MAX(widths[i % columns], width);
    }
    int owed = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < grid->cells.count; i++) {
        const size_t column = i % columns;
        const char *text = grid->cells.items[i];
        const int slack = widths[column] - (int)g_utf8_strlen(text, -1);
        const int before = grid->layout[column] == 'r' ? slack : 0;
        if (column == 0) {
            fputs(indent, out);
            owed = 0;
        }
        owed += before;
        if (*text != '\0') {
            fprintf(out, "%*s%s", owed, "", text);
            owed = 0;
        }
        owed += slack - before + GUTTER;
        if (column + 1 == columns) {
            fputc('\n', out);
        }
    }
    table_clear(grid);
}

void table_clear(table *grid)
{
    for (size_t i = 0; i < grid->cells.count; i++) {
        free(grid->cells.items[i]);
    }
    free((void *)grid->cells.items);
    *grid = (table){.layout = grid->layout};
}
