/* What makes up a program's RAM at its peak. */
#include "common/report/table.h"
#include "zonereplay/view/reports.h"

enum { HOLDERS_SHOWN = 6 };

/* Outside the zone, only what is written surely takes RAM. */
static bool is_listed(const origin *from, bool in_zone)
{
    return from->bytes > 0 &&
           (in_zone ? from->part == REGION_ZONE : WRITTEN_REGIONS >> from->part & 1);
}

static void print_holders(prose *out, const origin_list *origins, bool in_zone)
{
    table grid = {.layout = "rll"};
    size_t shown = 0;
    uint64_t rest = 0;
    for (const origin *from = origins->items; from < origins->items + origins->count; from++) {
        if (is_listed(from, in_zone) && shown++ < HOLDERS_SHOWN) {
            table_cell(&grid, "%s", format_count(from->bytes).text);
            table_cell(&grid, "%s", origin_part_text(from->part));
            table_cell(&grid, "%s", origin_label(from->name, from->part));
        } else if (is_listed(from, in_zone)) {
            rest += from->bytes;
        }
    }
    if (rest > 0) {
        table_cell(&grid, "%s", format_count(rest).text);
        table_cell(&grid, "%s", "");
        table_cell(&grid, "%s", format_number_of(shown - HOLDERS_SHOWN, "other").text);
    }
    prose_table(out, &grid, "  ", 0);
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

void peak_print(prose *out, const results *floor)
{
    const origin_list origins = origins_of(floor, false);
    const char *level = level_of_peak(floor);
    if (floor->peak_pinned_bytes > 0) {
        prose_mark(out, PROSE_HEADING);
        fprintf(out->text, "\nAt its peak, in %s%s%s%s, the zone has %s bytes pinned:\n",
                report_when(floor, floor->peak_frame).text, *level != '\0' ? " (" : "",
                printable(level).text, *level != '\0' ? ")" : "",
                format_count(floor->peak_pinned_bytes).text);
        print_holders(out, &origins, true);
    }
    if (floor->outside.recorded) {
        prose_mark(out, PROSE_HEADING);
        fputs("Outside the zone, as recorded:\n", out->text);
        print_holders(out, &origins, false);
    }
    free(origins.items);
}

json_t *peak_json(const results *floor)
{
    const origin_list origins = origins_of(floor, false);
    json_t *lists[2] = {json_array(), json_array()};
    for (const origin *from = origins.items; from < origins.items + origins.count; from++) {
        if (from->bytes > 0) {
            json_array_append_new(lists[from->part != REGION_ZONE],
                                  json_pack("{s:o, s:s, s:o}", "name", json_text(from->name),
                                            "part", origin_part_text(from->part), "bytes",
                                            json_count(from->bytes)));
        }
    }
    free(origins.items);
    return json_pack("{s:o, s:o, s:o, s:o}", "frame", json_count(floor->peak_frame), "level",
                     json_text(level_of_peak(floor)), "zone", lists[0], "outside", lists[1]);
}
