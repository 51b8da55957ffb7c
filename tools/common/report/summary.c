#include <string.h>

#include "common/report/report.h"
#include "common/report/table.h"
#include "common/results/estimate.h"

enum { SCREEN_WIDTH = 100, SUPPOSITIONS_IN_A_LINE = 2 };

static printable_text describe_supposition(const supposition *item)
{
    return item->kind == SUPPOSE_LEFT_OUT ? printable_format("without %s", item->name)
           : item->kind == SUPPOSE_PLACED
               ? printable_format("%s in %s", item->name, item->memory)
               : printable_format("%s cut to %s", item->name, format_memory(item->size).text);
}

GStrv report_conditions(const run_description *run)
{
    g_autoptr(GStrvBuilder) phrases = g_strv_builder_new();
    if (run->repeats > 1) {
        g_strv_builder_add(
            phrases, printable_format("its levels %s times", format_count(run->repeats).text).text);
    }
    if (run->scope != NULL) {
        g_strv_builder_add(phrases, printable_format("only %s", run->scope).text);
    }
    if (run->mapped) {
        g_strv_builder_add(phrases, "with its lumps in flash");
    }
    if (run->malloc_in_zone) {
        g_strv_builder_add(phrases, "with malloc() in the zone");
    }
    for (size_t i = 0; i < run->supposed.count; i++) {
        g_strv_builder_add(phrases, describe_supposition(&run->supposed.items[i]).text);
    }
    return g_strv_builder_end(phrases);
}

void report_source(FILE *out, const run_description *run)
{
    g_auto(GStrv) conditions = report_conditions(run);
    const size_t first_supposed = g_strv_length(conditions) - run->supposed.count;
    report_label(out, run->live ? "Live run" : "Trace");
    fputs(printable(run->source).text, out);
    if (*run->description != '\0') {
        fprintf(out, " (%s)", printable(run->description).text);
    }
    for (size_t i = 0; i < first_supposed; i++) {
        fprintf(out, ", %s", conditions[i]);
    }
    for (size_t i = 0; i < run->supposed.count; i++) {
        fputs(i % SUPPOSITIONS_IN_A_LINE == 0 ? "\n" : "; ", out);
        if (i % SUPPOSITIONS_IN_A_LINE == 0) {
            report_label(out, i == 0 ? "Supposed" : "");
        }
        fputs(conditions[first_supposed + i], out);
    }
    fputc('\n', out);
    report_gaps(out, run->gaps, REPORT_LABEL_WIDTH);
}

void report_allocator(FILE *out, const run_description *run)
{
    report_label(out, "Allocator");
    fputs(run->allocator, out);
    if (run->policy != NULL) {
        fprintf(out, " (policy: %s%s)", run->policy, run->never_move ? "; never moves" : "");
    }
    if (run->upkeep_bytes > 0) {
        fprintf(out, ", with zone_upkeep(%s) after each frame",
                format_size(run->upkeep_bytes).text);
    } else if (strcmp(run->allocator, "zone") == 0 && !run->malloc_only) {
        fputs(", without zone_upkeep()", out);
    }
    if (run->hints != NULL) {
        fprintf(out, " and hints from %s", printable(run->hints).text);
    }
    fputc('\n', out);
}

void report_heading(FILE *out, const results *run)
{
    report_source(out, &run->run);
    report_label(out, "Pools");
    fputs(report_pool_list(&run->board).text, out);
    if (*run->board.name != '\0') {
        fprintf(out, " on %s", printable(run->board.name).text);
    }
    fputc('\n', out);
    report_allocator(out, &run->run);
    report_board_warnings(out, &run->board);
    report_refusals(out, run);
}

typedef struct assumption_list {
    FILE *out;
    size_t column; /* 0 before the first */
} assumption_list;

static void list_if_assumed(void *context, const char *key, const char *value,
                            const provenance *from)
{
    assumption_list *list = context;
    if (from->basis != BASIS_ASSUMED) {
        return;
    }
    const size_t width = strlen(key) + strlen(value) + strlen("; =");
    if (list->column == 0 || list->column + width > SCREEN_WIDTH) {
        fputs(list->column == 0 ? "" : ";\n", list->out);
        report_label(list->out, list->column == 0 ? "Assumed" : "");
        list->column = REPORT_LABEL_WIDTH;
    } else {
        fputs("; ", list->out);
    }
    fprintf(list->out, "%s=%s", printable(key).text, printable(value).text);
    list->column += width;
}

void report_assumed_figures(FILE *out, const board *target)
{
    assumption_list list = {.out = out};
    board_visit_figures(target, list_if_assumed, &list);
    if (list.column > 0) {
        fputc('\n', out);
    }
}

void report_assumptions(FILE *out, const results *run)
{
    report_assumed_figures(out, &run->board);
    report_caveats(out, run);
}

void report_caveats(FILE *out, const results *run)
{
    if (run->run.has_accesses && run->run.lacks_lines) {
        fputs("This trace has no cache lines, so costs behind a cache are ranges; record it again "
              "for one figure.\n"
              "A range runs from streaming to missing at every access. Data that stays in the "
              "cache costs less\n"
              "than its low end.\n",
              out);
    } else if (report_uses_cache(run)) {
        fputs("Instruction fetches through a shared cache are not modelled.\n", out);
    }
    fputs("Times are modelled, not measured on a board; --set KEY=VALUE changes a figure.\n", out);
}

void report_pools(prose *out, const results *run)
{
    table grid = {.layout = "lrrrrrrrrr"};
    table_titles(&grid, run->fits ? "||peak|peak|last|last|last|last|worst|share of"
                                  : "||peak|peak|then|then|then|then|worst|share of");
    table_titles(&grid, "Pool|size|pinned|used|pinned|cached|free|largest|fragmentation|accesses");
    for (size_t index = 0; index < run->board.pool_count; index++) {
        const pool_result *pool = &run->pools[index];
        const uint64_t sizes[] = {run->board.pools[index].size, pool->peak_pinned_bytes,
                                  pool->peak_used_bytes,        pool->last.pinned_bytes,
                                  pool->last.cached_bytes,      pool->last.free_bytes,
                                  pool->last.largest_possible};
        const double accesses = (double)activity_accesses(&run->total, index, index + 1);
        table_cell(&grid, "%s", run->board.pools[index].name);
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            table_cell(&grid, "%s", format_memory(sizes[i]).text);
        }
        table_cell(&grid, "%s", format_share(pool->worst_fragmentation, 1).text);
        table_cell(&grid, "%s",
                   run->run.has_accesses ? format_share(accesses, (double)run->accesses).text
                                         : "unknown");
    }
    prose_table(out, &grid, "", 2);
}

static void print_traffic(FILE *out, const results *run)
{
    const activity *total = &run->total;
    report_label(out, "Pinned");
    if (fails_before_counting(run)) {
        fprintf(out, "%s bytes at the failure, which comes before anything is counted\n",
                format_count(run->failure.pinned_bytes).text);
        return;
    }
    fprintf(out, "%s bytes at the peak%s\n", format_count(run->peak_pinned_bytes).text,
            run->fits ? report_floor_remark(&run->run) : ", up to the failure");
    if (run->run.malloc_only) {
        report_label(out, "Resizes");
        fprintf(out, "%s moved their block (%s)\n", format_count(total->moves).text,
                format_traffic(total->moved_bytes).text);
        return;
    }
    report_label(out, "Cache");
    fprintf(out, "%s (%s), %s, %s, %s (%s)\n", format_number_of(total->loads, "load").text,
            format_traffic(total->load_bytes).text,
            format_number_of(total->rebuilds, "rebuild").text,
            format_number_of(total->purges, "purge").text,
            format_number_of(total->moves, "move").text, format_traffic(total->moved_bytes).text);
}

static void print_accesses(FILE *out, const results *run)
{
    report_label(out, "Accesses");
    if (!run->run.has_accesses) {
        fputs("not counted, so the slow-tier cost is unknown\n", out);
        return;
    }
    const board_pool *first = run->board.pools;
    const short_text slow = format_count(run->slow_accesses);
    const short_text share = format_share((double)run->slow_accesses, (double)run->accesses);
    fputs(format_count(run->accesses).text, out);
    if (first->cache == 0) {
        fprintf(out, ", of which %s (%s) in slow RAM\n", slow.text, share.text);
    } else if (run->board.pool_count == 1) {
        fprintf(out, ", all in '%s', whose cache misses count as slow RAM\n",
                printable(first->name).text);
    } else {
        fprintf(out, ", of which %s (%s) in later pools; misses in '%s' count as slow RAM too\n",
                slow.text, share.text, printable(first->name).text);
    }
}

static void print_memories(FILE *out, const results *run)
{
    if (run->run.has_accesses && report_outside_accesses(run, 0) > 0) {
        report_label(out, "Outside");
        fprintf(out, "%s more accesses to static data%s, %s in slow RAM or flash\n",
                format_count(report_outside_accesses(run, 0)).text,
                report_has_heap(run) ? " and the C heap" : "",
                format_count(report_outside_accesses(run, 1)).text);
    }
    if (run->mapped_accesses > 0) {
        report_label(out, "Flash");
        fprintf(out, "%s more accesses to lumps (%s of all); flash takes %s of the stall\n",
                format_count(run->mapped_accesses).text,
                format_share((double)run->mapped_accesses,
                             (double)(run->accesses + run->mapped_accesses))
                    .text,
                format_stall(&run->flash_stall).text);
    }
    if (run->mapped_writes > 0) {
        report_label(out, "");
        fprintf(out, "%s of them are WRITES, which flash cannot take\n",
                format_count(run->mapped_writes).text);
    }
    if (run->run.has_accesses && report_uses_cache(run)) {
        report_label(out, "CPU misses");
        fprintf(out, "%s line fills and %s write-backs in the processor's cache\n",
                format_count(run->missed.fills).text, format_count(run->missed.write_backs).text);
    }
}

static void print_parts(FILE *out, const results *run)
{
    const stall_range *cost = &run->stall;
    const bool known = run->run.has_accesses;
    for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
        if (!report_has_part(run, cause)) {
            continue;
        }
        fprintf(out, "%s%s %s", cause > 0 ? " + " : "", report_part_label(run, cause),
                known || !stall_needs_accesses(cause)
                    ? format_seconds_range(cost->low.of[cause], cost->high.of[cause]).text
                    : "unknown");
    }
    fputc('\n', out);
}

void report_slow_card(FILE *out, const results *run)
{
    stall_range cost;
    if (estimate_slow_card(run, &cost)) {
        report_label(out, "Slow card");
        fprintf(out, "%s of stall, if a load takes %s and %g MB/s instead of the assumed figures\n",
                format_stall(&cost).text, format_seconds(SLOW_CARD_LATENCY).text,
                SLOW_CARD_RATE / 1e6);
    }
}

static void print_stall(FILE *out, const results *run)
{
    const bool known = run->run.has_accesses;
    report_label(out, "Stall");
    fprintf(out, "%s = ", known ? format_stall(&run->stall).text : "unknown");
    print_parts(out, run);
    report_slow_card(out, run);
    if (run->worst_frame_count == 0) {
        return;
    }
    const percentiles *best = &run->frame_stall_low;
    const percentiles *worst = &run->frame_stall_high;
    report_label(out, run->run.frame_calls > 0 ? "Per step" : "Per frame");
    fprintf(out, "median %s, p99 %s, worst %s in %s%s%s\n",
            format_seconds_range(best->p50, worst->p50).text,
            format_seconds_range(best->p99, worst->p99).text,
            format_seconds_range(best->max, worst->max).text,
            report_when(run, run->worst_frames[0].number).text, known ? "" : ", without ",
            known ? "" : report_part_label(run, STALL_SLOW_TIER));
    if (run->board.frame_budget.value > 0) {
        report_label(out, "Deadline");
        fprintf(out, "%s\n", report_late_frames(run).text);
    }
}

short_text report_frame_rate(const results *run)
{
    frame_estimate frame;
    if (!estimate_frame(run, &frame)) {
        return (short_text){""};
    }
    return frame.high > frame.low ? short_format("%.1f..%.1f", 1 / frame.high, 1 / frame.low)
                                  : short_format("%.1f", 1 / frame.low);
}

static void print_estimate(FILE *out, const results *run)
{
    frame_estimate frame;
    if (!estimate_frame(run, &frame)) {
        return;
    }
    report_label(out, "Estimate");
    fprintf(out, "%s frames a second; a frame of play takes about %s:\n",
            report_frame_rate(run).text, format_seconds_range(frame.low, frame.high).text);
    report_label(out, "");
    fprintf(out, "CPU %s + stall %s + display %s\n", format_seconds(frame.cpu).text,
            format_stall(&frame.stall).text,
            frame.has_display ? format_seconds(frame.display).text : "not given");
}

void report_figures(FILE *out, const results *run)
{
    print_traffic(out, run);
    print_accesses(out, run);
    print_memories(out, run);
    print_stall(out, run);
    print_estimate(out, run);
}

void report_ignored_demands(FILE *out, const results *run)
{
    if (run->ignored_demands) {
        fprintf(out, "Some requests require a pool or a capability, which %s ignores.\n",
                run->run.allocator);
    }
}

void report_extent(FILE *out, const results *run)
{
    if (run->failures_elsewhere > 0) {
        fprintf(out, "The rest of the trace does not fit: %s elsewhere.\n",
                format_number_of(run->failures_elsewhere, "failure").text);
    }
    report_ignored_demands(out, run);
    if (!run->fits && run->run.incomplete) {
        fputs("The recording was cut short, so the program may need yet more.\n", out);
    }
    fprintf(out, "%s\n", report_coverage(run).text);
}

void report_outcome(FILE *out, const results *run)
{
    fprintf(out, "\n%s\n", report_verdict(run).text);
    report_extent(out, run);
    report_rams(&(prose){.text = out}, run);
}

void report_summary(FILE *out, const results *run)
{
    report_heading(out, run);
    report_outcome(out, run);
    fputc('\n', out);
    report_pools(&(prose){.text = out}, run);
    fputc('\n', out);
    report_figures(out, run);
    fputc('\n', out);
    report_assumptions(out, run);
}
