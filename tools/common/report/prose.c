#include "common/report/prose.h"

#include "common/report/report.h"

void prose_open(prose *out)
{
    *out = (prose){.blocks = json_array()};
    out->text = must_have(open_memstream(&out->printed, &out->length));
}

void prose_mark(prose *out, prose_kind kind)
{
    static const char *const names[PROSE_KINDS] = {"text", "labelled", "heading", "item",
                                                   "command"};
    if (out->blocks == NULL) {
        return;
    }
    fflush(out->text);
    g_autofree char *text = g_utf8_make_valid(out->printed + out->taken, -1);
    if (*g_strstrip(text) != '\0') {
        json_array_append_new(out->blocks,
                              json_pack("{s:s, s:s}", "kind", names[out->kind], "text", text));
    }
    out->taken = out->length;
    out->kind = kind;
}

json_t *prose_close(prose *out)
{
    prose_mark(out, PROSE_TEXT);
    fclose(out->text);
    free(out->printed);
    return out->blocks;
}

void prose_heading(prose *out, const char *title)
{
    prose_mark(out, PROSE_HEADING);
    fprintf(out->text, "\n%s\n", title);
    prose_mark(out, PROSE_TEXT);
}

void prose_table(prose *out, table *grid, const char *indent, int title_rows)
{
    if (out->blocks == NULL) {
        table_print(grid, out->text, indent);
        return;
    }
    json_t *cells = json_array();
    for (size_t i = 0; i < grid->cells.count; i++) {
        json_array_append_new(cells, json_text(grid->cells.items[i]));
    }
    prose_mark(out, PROSE_TEXT);
    json_array_append_new(out->blocks,
                          json_pack("{s:s, s:s, s:i, s:o}", "kind", "table", "layout", grid->layout,
                                    "titleRows", title_rows, "cells", cells));
    table_clear(grid);
}
