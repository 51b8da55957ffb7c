#include "common/report/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/text.h"

enum { GUTTER = 2 };

void table_cell(table *grid, const char *format, ...)
{
    printable_text raw;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw.text, sizeof raw.text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(&grid->cells, copy_text(printable(raw.text).text));
}

void table_titles(table *grid, const char *titles)
{
    for (const char *end = titles; *end != '\0'; titles = end + 1) {
        end = strchrnul(titles, '|');
        table_cell(grid, "%.*s", (int)(end - titles), titles);
    }
}

static int width_of(const char *utf8)
{
    int characters = 0;
    for (; *utf8 != '\0'; utf8++) {
        characters += ((unsigned char)*utf8 & 0xC0) != 0x80;
    }
    return characters;
}

void table_print(table *grid, FILE *out, const char *indent)
{
    const size_t columns = strlen(grid->layout);
    int *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const int width = width_of(grid->cells.items[i]);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    int owed = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < grid->cells.count; i++) {
        const size_t column = i % columns;
        char *text = grid->cells.items[i];
        const int slack = widths[column] - width_of(text);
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
        free(text);
    }
    free(widths);
    free((void *)grid->cells.items);
    *grid = (table){.layout = grid->layout};
}
