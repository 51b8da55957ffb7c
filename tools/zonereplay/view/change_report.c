/* How two traces differ in the RAM that they take. */
#include "common/report/table.h"
#include "common/support/paths.h"
#include "zonereplay/view/reports.h"

enum { CHANGES_SHOWN = 20 };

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
    add_change(&grid, "(all)", origin_part_text(REGION_ZONE), before->peak_pinned_bytes,
               after->peak_pinned_bytes);
    for (region part = 0; part < REGIONS && before->outside.recorded && after->outside.recorded;
         part++) {
        add_change(&grid, "(all)", origin_part_text(part), before->outside.asked[part].peak,
                   after->outside.asked[part].peak);
    }
    size_t named = 0;
    for (const origin_change *change = changes.items; change < changes.items + changes.count;
         change++) {
        const char *label = origin_label(change->name, change->part);
        if (*label != '\0' && named++ < CHANGES_SHOWN) {
            add_change(&grid, label, origin_part_text(change->part), change->before, change->after);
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
                           origin_part_text(change->part), "before_bytes",
                           json_count(change->before), "after_bytes", json_count(change->after)));
    }
    free(changes.items);
    return out;
}
