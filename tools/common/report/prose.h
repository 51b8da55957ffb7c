/* A report that is written once, for a terminal and for the page alike. */
#ifndef ZONEKIT_REPORT_PROSE_H
#define ZONEKIT_REPORT_PROSE_H

#include <jansson.h>

#include "common/report/table.h"

enum { REPORT_LABEL_WIDTH = 11 };

typedef enum prose_kind {
    PROSE_TEXT,
    PROSE_LABELLED, /* lines with a label of REPORT_LABEL_WIDTH, or spaces if they go on */
    PROSE_HEADING,
    PROSE_ITEM, /* the first line of an entry in a numbered list */
    PROSE_COMMAND,
    PROSE_KINDS
} prose_kind;

/* Print to `text`. For a terminal, start with {stream}; for the page, call prose_open(). */
typedef struct prose {
    FILE *text;
    json_t *blocks;
    prose_kind kind;
    char *printed;
    size_t length, taken;
} prose;

void prose_open(prose *out);

/* A new array with an object for each block: its `kind`, and its `text`; or `rows` of a label and a
 * text; or a table's `layout`, `titleRows` and `cells`. A command has no prompt or line breaks. */
json_t *prose_close(prose *out);

/* Says what is printed from here on. A terminal gets only the text. */
void prose_mark(prose *out, prose_kind kind);

/* After an empty line. */
void prose_heading(prose *out, const char *title);

/* As table_print(). The first `title_rows` rows name the columns. */
void prose_table(prose *out, table *grid, const char *indent, int title_rows);

#endif
