/* Why an allocation failed. */
#include <string.h>

#include "zonereplay/view/reports.h"

static void print_moment(prose *out, const results *run, const postmortem *heap)
{
    const failure_result *failed = &run->failure;
    fprintf(out->text,
            "Then %s bytes were pinned and %s were free or purgeable; the largest gap held %s.\n",
            format_count(failed->pinned_bytes).text, format_count(heap->unpinned_bytes).text,
            format_count(heap->largest_possible).text);
    if (heap->shortfall > 0) {
        fprintf(out->text, "Shortfall: %s bytes for this request.\n",
                format_count(heap->shortfall).text);
    } else if (strcmp(run->run.allocator, sim_allocator_name(SIM_CLASSIC)) == 0) {
        fputs("That gap was large enough, but the classic zone's lap started inside it.\n",
              out->text);
    } else {
        fputs("That gap was large enough, but the request's alignment, pool or capabilities, or a "
              "reserve, ruled it out.\n",
              out->text);
    }
}

static void print_cause(prose *out, const results *run, uint64_t floor)
{
    const uint64_t budget = pool_bytes(&run->board);
    const zone_status cause = run->failure.cause;
    if (budget < floor) {
        fprintf(out->text,
                "Cause: too little memory; no allocator could fit in %s%s.\n"
                "The program pins %s bytes at its peak, %s more than the pools hold.\n",
                budget % 1024 == 0 ? format_size(budget).text : format_count(budget).text,
                budget % 1024 == 0 ? "" : " bytes", format_count(floor).text,
                format_count(floor - budget).text);
        return;
    }
    fprintf(out->text,
            "Cause: %s. The pools hold %s more than the %s bytes that are pinned at the peak.\n",
            cause == ZONE_FRAGMENTED ? "fragmentation"
            : cause == ZONE_FULL     ? "bookkeeping and reserves"
                                     : "no pool suits the request",
            format_memory(budget - floor).text, format_count(floor).text);
}

static void print_holders(prose *out, const char *title, const named_holders *list,
                          bool with_offsets)
{
    table grid = {.layout = "rrl"};
    if (list->count == 0) {
        return;
    }
    prose_heading(out, title);
    table_titles(&grid, with_offsets ? "Offset|bytes|allocated by" : "Bytes|blocks|allocated by");
    for (size_t i = 0; i < list->count; i++) {
        const holder *item = &list->items[i];
        table_cell(&grid, "%s", format_count(with_offsets ? item->offset : item->bytes).text);
        table_cell(&grid, "%s", format_count(with_offsets ? item->bytes : item->blocks).text);
        table_cell(&grid, "%s", report_origin(list->sites[i], list->names[i]).text);
    }
    prose_table(out, &grid, "  ", 1);
}

void failure_cause_print(prose *out, const results *run, const postmortem *heap,
                         const results *floor)
{
    print_cause(out, run, floor->peak_pinned_bytes);
    print_moment(out, run, heap);
}

printable_text splitters_title(const results *run, const postmortem *heap)
{
    return printable_format(
        "%zu pinned block%s a stretch of %s in pool '%s' that would have held it",
        heap->splitter_count, heap->splitter_count == 1 ? " splits" : "s split",
        format_memory(heap->gap_bytes).text, run->board.pools[heap->gap_pool].name);
}

void failure_print(prose *out, const results *run, const postmortem *heap, const results *floor)
{
    printable_text title = splitters_title(run, heap);
    append_text(&title,
                "%s:", heap->splitter_count > heap->splitters.count ? "; the first are" : "");
    failure_cause_print(out, run, heap, floor);
    print_holders(out, title.text, &heap->splitters, true);
    print_holders(out, "Largest holders by call site, at the failure:", &heap->sites, false);
    print_holders(out, "Largest pinned lumps:", &heap->lumps, false);
}
