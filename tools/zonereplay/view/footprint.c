/* What makes up a program's RAM, what it could do without, and how two traces differ in it. */
#include <string.h>

#include "common/report/table.h"
#include "common/support/paths.h"
#include "zonereplay/view/reports.h"

enum { HOLDERS_SHOWN = 6, CHANGES_SHOWN = 20, LINE_WIDTH = 100, CUT_INDENT = 5 };

static const char *part_text(region part)
{
    static const char *const texts[REGIONS + 1] = {"code",   "constant", "static",
                                                   "malloc", "stack",    "zone"};
    return texts[part];
}

static const char *label_of(const char *name, region part)
{
    return *name != '\0' ? name : part == REGIONS || part == REGION_HEAP ? "unknown site" : "";
}

/* Outside the zone, only what is written surely takes RAM. */
static bool is_listed(const origin *from, bool in_zone)
{
    return from->bytes > 0 && (in_zone ? from->part == REGIONS : WRITTEN_REGIONS >> from->part & 1);
}

static void print_holders(const origin_list *origins, bool in_zone)
{
    table grid = {.layout = "rll"};
    size_t shown = 0;
    uint64_t rest = 0;
    for (const origin *from = origins->items; from < origins->items + origins->count; from++) {
        if (is_listed(from, in_zone) && shown++ < HOLDERS_SHOWN) {
            table_cell(&grid, "%s", format_count(from->bytes).text);
            table_cell(&grid, "%s", part_text(from->part));
            table_cell(&grid, "%s", label_of(from->name, from->part));
        } else if (is_listed(from, in_zone)) {
            rest += from->bytes;
        }
    }
    if (rest > 0) {
        table_cell(&grid, "%s", format_count(rest).text);
        table_cell(&grid, "%s", "");
        table_cell(&grid, "%s", format_number_of(shown - HOLDERS_SHOWN, "other").text);
    }
    table_print(&grid, stdout, "  ");
}

static const char *level_of_peak(const results *floor)
{
    for (size_t i = 0; i < floor->levels.count; i++) {
        if (floor->levels.items[i].peak_pinned_bytes == floor->peak_pinned_bytes) {
            return floor->levels.items[i].name;
        }
    }
    return "";
}

void peak_print(const results *floor)
{
    const origin_list origins = origins_of(floor, false);
    const char *level = level_of_peak(floor);
    if (floor->peak_pinned_bytes > 0) {
        printf("\nAt its peak, in frame %s%s%s%s, the zone has %s bytes pinned:\n",
               format_count(floor->peak_frame).text, *level != '\0' ? " (" : "",
               printable(level).text, *level != '\0' ? ")" : "",
               format_count(floor->peak_pinned_bytes).text);
        print_holders(&origins, true);
    }
    if (floor->outside.recorded) {
        puts("Outside the zone, as recorded:");
        print_holders(&origins, false);
    }
    free(origins.items);
}

json_t *peak_json(const results *floor)
{
    const origin_list origins = origins_of(floor, false);
    json_t *lists[2] = {json_array(), json_array()};
    for (const origin *from = origins.items; from < origins.items + origins.count; from++) {
        if (from->bytes > 0) {
            json_array_append_new(lists[from->part != REGIONS],
                                  json_pack("{s:o, s:s, s:o}", "name", json_text(from->name),
                                            "part", part_text(from->part), "bytes",
                                            json_count(from->bytes)));
        }
    }
    free(origins.items);
    return json_pack("{s:o, s:o, s:o, s:o}", "frame", json_count(floor->peak_frame), "level",
                     json_text(level_of_peak(floor)), "zone", lists[0], "outside", lists[1]);
}

static void print_saving(const cut_list *list, const cut *it)
{
    fputs("     Saves ", stdout);
    if (it->pool_bytes > 0) {
        printf("%s of the zone, whose smallest pool falls from %s to %s",
               format_memory(it->zone_saving).text, format_size(list->pool_bytes).text,
               format_size(it->pool_bytes).text);
    } else if (it->zone_saving > 0) {
        printf("%s of the zone's peak", format_memory(it->zone_saving).text);
    }
    if (it->other_saving > 0) {
        printf("%s%s outside the zone", it->pool_bytes > 0 || it->zone_saving > 0 ? ", and " : "",
               format_memory(it->other_saving).text);
    }
    puts(".");
}

/* Each option stays on one line with its value. */
static void print_options(const json_t *arguments)
{
    size_t column = 0;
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
            printf("%s%*s", column > 0 ? " \\\n" : "", CUT_INDENT - 1, "");
            column = CUT_INDENT;
        }
        column += (size_t)printf(" %s", word);
    }
    putchar('\n');
}

void cuts_print(const explanation *found)
{
    const cut_list *list = &found->cuts;
    if (list->entries.count > 0) {
        puts("\nWhat to cut, judged by this trace alone. Each saving was replayed, and the options "
             "stack:");
    }
    for (size_t i = 0; i < list->entries.count; i++) {
        const cut *it = &list->entries.items[i];
        printf("  %zu. %s%s.\n", i + 1, it->action.text,
               it->needs_flash && !board_allows_flash(&found->config->board)
                   ? ". This board has no memory-mapped flash"
                   : "");
        print_saving(list, it);
        if (it->kind != CUT_ALL) {
            json_t *options = cut_options(found, it);
            print_options(options);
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
        json_put(entry, "options", cut_options(found, it));
        json_put(entry, "zone_saving_bytes", json_count(it->zone_saving));
        json_put(entry, "outside_saving_bytes", json_count(it->other_saving));
        json_put(entry, "floor_bytes", json_count(it->floor_bytes));
        json_put(entry, "min_bytes", it->pool_bytes > 0 ? json_count(it->pool_bytes) : NULL);
        json_array_append_new(out, entry);
    }
    return out;
}

static void add_change(table *grid, const char *name, const char *part, uint64_t before,
                       uint64_t after)
{
    table_cell(grid, "%s%s", after < before ? "-" : "+",
               format_count(MAX(before, after) - MIN(before, after)).text);
    table_cell(grid, "%s", format_count(before).text);
    table_cell(grid, "%s", format_count(after).text);
    table_cell(grid, "%s", part);
    table_cell(grid, "%s", name);
}

void changes_print(const results *before, const results *after)
{
    const change_list changes = changes_between(before, after);
    table grid = {.layout = "rrrll"};
    printf("Bytes from %s to %s; in the zone, those pinned at each one's peak:\n",
           printable(path_base_name(before->run.source)).text,
           printable(path_base_name(after->run.source)).text);
    table_titles(&grid, "Change|before|after|in|function or symbol");
    add_change(&grid, "(all)", part_text(REGIONS), before->peak_pinned_bytes,
               after->peak_pinned_bytes);
    for (region part = 0; part < REGIONS && before->outside.recorded && after->outside.recorded;
         part++) {
        add_change(&grid, "(all)", part_text(part), before->outside.asked[part].peak,
                   after->outside.asked[part].peak);
    }
    size_t named = 0;
    for (const origin_change *change = changes.items; change < changes.items + changes.count;
         change++) {
        const char *label = label_of(change->name, change->part);
        if (*label != '\0' && named++ < CHANGES_SHOWN) {
            add_change(&grid, label, part_text(change->part), change->before, change->after);
        }
    }
    table_print(&grid, stdout, "  ");
    if (named > CHANGES_SHOWN) {
        printf("These are the %d largest of %zu changes; --json has them all.\n", CHANGES_SHOWN,
               named);
    }
    free(changes.items);
}

json_t *changes_json(const results *before, const results *after)
{
    const change_list changes = changes_between(before, after);
    json_t *out = json_array();
    for (const origin_change *change = changes.items; change < changes.items + changes.count;
         change++) {
        json_array_append_new(
            out, json_pack("{s:o, s:s, s:o, s:o}", "name", json_text(change->name), "part",
                           part_text(change->part), "before_bytes", json_count(change->before),
                           "after_bytes", json_count(change->after)));
    }
    free(changes.items);
    return out;
}
