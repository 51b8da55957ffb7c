#include "common/report/prose.h"

#include <string.h>

void prose_open(prose *out)
{
    *out = (prose){.blocks = json_array()};
    out->text = must_have(open_memstream(&out->printed, &out->length));
}

static json_t *labelled_rows(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    json_t *rows = json_array();
    for (size_t i = 0; lines[i] != NULL;) {
        g_autofree char *label = g_strndup(lines[i], REPORT_LABEL_WIDTH);
        g_autoptr(GString) rest = g_string_new(lines[i] + strlen(label));
        while (lines[++i] != NULL && *lines[i] == ' ') {
            g_string_append_printf(rest, " %s", g_strchug(lines[i]));
        }
        json_array_append_new(rows, json_pack("[s s]", g_strchomp(label), rest->str));
    }
    return rows;
}

static json_t *command_line_of(const char *text)
{
    g_autoptr(GRegex) layout = g_regex_new("^\\$ | \\\\\\n *(?= )", 0, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(layout, text, -1, 0, "", 0, NULL);
    return json_string(line);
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
        json_t *content = out->kind == PROSE_LABELLED  ? labelled_rows(text)
                          : out->kind == PROSE_COMMAND ? command_line_of(text)
                                                       : json_string(text);
        json_array_append_new(out->blocks,
                              json_pack("{s:s, s:o}", "kind", names[out->kind],
                                        out->kind == PROSE_LABELLED ? "rows" : "text", content));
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
        json_array_append_new(cells, json_string(grid->cells.items[i]));
    }
    prose_mark(out, PROSE_TEXT);
    json_array_append_new(out->blocks,
                          json_pack("{s:s, s:s, s:i, s:o}", "kind", "table", "layout", grid->layout,
                                    "titleRows", title_rows, "cells", cells));
    table_clear(grid);
}
