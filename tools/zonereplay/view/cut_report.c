/* What a program could do without. */
#include <string.h>

#include "zonereplay/view/reports.h"

enum { LINE_WIDTH = 100, CUT_INDENT = 5 };

static void print_saving(prose *out, const cut_list *list, const cut *it)
{
    fputs("     Saves ", out->text);
    if (it->pool_bytes > 0) {
        fprintf(out->text, "%s of the zone, whose smallest pool falls from %s to %s",
                format_memory(it->zone_saving).text, format_size(list->pool_bytes).text,
                format_size(it->pool_bytes).text);
    } else if (it->zone_saving > 0) {
        fprintf(out->text, "%s of the zone's peak", format_memory(it->zone_saving).text);
    }
    if (it->other_saving > 0) {
        fprintf(out->text, "%s%s outside the zone",
                it->pool_bytes > 0 || it->zone_saving > 0 ? ", and " : "",
                format_memory(it->other_saving).text);
    }
    fputs(".\n", out->text);
}

/* Each option stays on one line with its value. */
static void print_options(prose *out, const json_t *arguments)
{
    size_t column = 0;
    prose_mark(out, PROSE_COMMAND);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *text = json_string_value(json_array_get(arguments, i));
        const char *value = json_string_value(json_array_get(arguments, i + 1));
        g_autofree char *word = command_word(text);
        const bool wraps =
            column == 0 ||
            (g_str_has_prefix(text, "--") &&
             column + strlen(text) + strlen(value != NULL ? value : "") + sizeof " '' \\" >
                 LINE_WIDTH);
        if (wraps) {
            fprintf(out->text, "%s%*s", column > 0 ? " \\\n" : "", CUT_INDENT - 1, "");
            column = CUT_INDENT;
        }
        column += (size_t)fprintf(out->text, " %s", word);
    }
    fputc('\n', out->text);
}

void cuts_print(prose *out, const explanation *found)
{
    const cut_list *list = &found->cuts;
    if (list->entries.count > 0) {
        prose_heading(out, "What to cut, judged by this trace alone. Each saving was replayed, and "
                           "the options stack:");
        if (!sim_scope_is_whole(found->scope) || found->config->allocator != SIM_ZONE) {
            fputs("  These figures are of one pass of the whole trace, with the allocator zone.\n",
                  out->text);
        }
    }
    for (size_t i = 0; i < list->entries.count; i++) {
        const cut *it = &list->entries.items[i];
        prose_mark(out, PROSE_ITEM);
        fprintf(out->text, "  %zu. %s%s.\n", i + 1, it->action.text,
                !cut_is_allowed(it, &found->config->board)
                    ? ". This board has no memory-mapped flash"
                    : "");
        prose_mark(out, PROSE_TEXT);
        print_saving(out, list, it);
        if (it->kind != CUT_ALL) {
            json_t *options = variant_arguments(&it->variant, &found->config->variant);
            print_options(out, options);
            json_decref(options);
        }
    }
}

json_t *cuts_json(const explanation *found)
{
    static const char *const kinds[CUT_KINDS] = {"brief", "mapped", "constant",
                                                 "tail",  "unread", "all"};
    const cut_list *list = &found->cuts;
    json_t *out = json_array();
    for (const cut *it = list->entries.items; it < list->entries.items + list->entries.count;
         it++) {
        json_t *entry = json_pack("{s:s, s:o, s:b}", "kind", kinds[it->kind], "action",
                                  json_text(it->action.text), "needs_flash", it->needs_flash);
        json_put(entry, "options", variant_arguments(&it->variant, &found->config->variant));
        json_put(entry, "zone_saving_bytes", json_count(it->zone_saving));
        json_put(entry, "outside_saving_bytes", json_count(it->other_saving));
        json_put(entry, "floor_bytes", json_count(it->floor_bytes));
        json_put(entry, "min_bytes", it->pool_bytes > 0 ? json_count(it->pool_bytes) : NULL);
        json_array_append_new(out, entry);
    }
    return out;
}
