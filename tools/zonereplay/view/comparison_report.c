#include "zonereplay/view/comparison_report.h"

#include "zonereplay/view/reports.h"

enum { TOTALS_MAX = 16 };

typedef struct total {
    const char *label;
    short_text value;
} total;

static short_text if_counted(const results *run, short_text value)
{
    return run->run.has_accesses ? value : (short_text){"unknown"};
}

static size_t list_totals(const results *run, total *list)
{
    const stall_range *cost = &run->stall;
    size_t count = 0;
    list[count++] = (total){"Stall", if_counted(run, format_stall(cost))};
    for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
        const short_text part = format_seconds_range(cost->low.of[cause], cost->high.of[cause]);
        if (report_has_part(run, cause)) {
            list[count++] = (total){report_part_label(run, cause),
                                    stall_needs_accesses(cause) ? if_counted(run, part) : part};
        }
    }
    list[count++] = (total){
        run->run.frame_calls > 0 ? "p99 a step" : "p99 a frame",
        if_counted(run, format_seconds_range(run->frame_stall_low.p99, run->frame_stall_high.p99))};
    if (report_has_part(run, STALL_STORAGE)) {
        list[count++] = (total){"Loads", format_count(run->total.loads)};
        list[count++] = (total){"Loaded", format_traffic(run->total.load_bytes)};
    }
    list[count++] = (total){"Moved", format_traffic(run->total.moved_bytes)};
    list[count++] = (total){"Headroom", format_memory(run->headroom_bytes)};
    return count;
}

static void add_totals(table *grid, const results *runs)
{
    total lists[COMPARED_RUNS][TOTALS_MAX];
    const size_t count = list_totals(&runs[RUN_ASKED], lists[RUN_ASKED]);
    list_totals(&runs[RUN_OTHER], lists[RUN_OTHER]);
    for (size_t i = 0; i < count; i++) {
        table_cell(grid, "%s", lists[RUN_ASKED][i].label);
        table_cell(grid, "%s", lists[RUN_ASKED][i].value.text);
        table_cell(grid, "%s", lists[RUN_OTHER][i].value.text);
    }
}

void allocators_print(prose *out, const comparison *compared)
{
    const results *whole = compared->whole;
    table grid = {.layout = "lrr"};
    table_cell(&grid, "%s", "");
    table_cell(&grid, "%s", allocator_label(&whole[RUN_ASKED]));
    table_cell(&grid, "%s", allocator_label(&whole[RUN_OTHER]));
    table_cell(&grid, "The pools are enough");
    for (const results *run = whole; run < whole + COMPARED_RUNS; run++) {
        report_ignored_demands(out->text, run);
        if (run->fits) {
            table_cell(&grid, "%s", report_fit_word(run));
        } else {
            table_cell(&grid, "stopped in %s", report_when(run, run->failure.frame).text);
        }
    }
    if (compared->shared == NULL) {
        fputs("One stops before it has ended a frame that is counted, so there are no totals to "
              "compare.\n",
              out->text);
    } else {
        fprintf(out->text, "The totals of both are over the same %s%s.\n",
                report_length(compared->shared).text,
                compared->shared != whole ? ", before the first failure" : "");
        add_totals(&grid, compared->shared);
    }
    prose_table(out, &grid, "", 1);
}
