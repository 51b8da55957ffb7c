/* Why an allocation failed. */
#include <string.h>

#include "common/board/keys.h"
#include "zonereplay/view/reports.h"

static void print_usable_pools(prose *out, const results *run)
{
    printable_text names = {""};
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        if ((run->failure.barred_pools >> pool & 1) == 0) {
            append_text(&names, "%s'%s'", *names.text != '\0' ? ", " : "",
                        run->board.pools[pool].name);
        }
    }
    if (run->failure.barred_pools != 0 && *names.text != '\0') {
        fprintf(out->text, "The request may use only %s; what follows is of that memory.\n",
                printable(names.text).text);
    }
}

static void print_demand(prose *out, const results *run)
{
    const failure_result *failed = &run->failure;
    printable_text demand = {"a pool"};
    if (failed->required_pool >= 0) {
        append_text(&demand, " of index %d", failed->required_pool);
    }
    const char *joiner = " with caps ";
    for (uint32_t bit = 0; bit < 32; bit++) {
        if (failed->caps >> bit & 1) {
            append_text(&demand, "%s%s", joiner,
                        bit + 1 < CAP_NAMES ? cap_names[bit + 1]
                                            : short_format("%u", 1U << bit).text);
            joiner = "+";
        }
    }
    fprintf(out->text, "The request needs %s, and this board has none.\n", demand.text);
}

static bool lacks_room_for_a_copy(const failure_result *failed)
{
    return failed->grown_from > 0 &&
           (failed->cause == ZONE_FULL || failed->cause == ZONE_FRAGMENTED);
}

static void print_moment(prose *out, const results *run, const postmortem *heap)
{
    print_usable_pools(out, run);
    fprintf(out->text,
            "At the failure, %s bytes were free or purgeable, and the largest gap held %s; %s were "
            "pinned in all.\n",
            format_count(heap->unpinned_bytes).text, format_count(heap->largest_possible).text,
            format_count(run->failure.pinned_bytes).text);
    if (heap->shortfall > 0) {
        fprintf(out->text, "Shortfall: %s bytes for %s.\n", format_count(heap->shortfall).text,
                lacks_room_for_a_copy(&run->failure) ? "a copy of this block" : "this request");
    } else if (strcmp(run->run.allocator, sim_allocator_name(SIM_CLASSIC)) == 0) {
        fputs("That gap was large enough, but the classic zone's lap started inside it.\n",
              out->text);
    } else {
        fputs("That gap was large enough, but not with the request's alignment and header, or "
              "beside a reserve.\n",
              out->text);
    }
}

static const char *cause_of(const failure_result *failed, const postmortem *heap)
{
    const bool has_room_to_grow =
        lacks_room_for_a_copy(failed) && failed->size - failed->grown_from < heap->unpinned_bytes;
    return has_room_to_grow ? "the block cannot grow where it lies, and a copy needs room beside it"
           : failed->cause == ZONE_FRAGMENTED ? "fragmentation"
           : failed->cause == ZONE_TOO_LARGE
               ? "a block cannot span pools, and each is too small for this one, less any reserve"
           : failed->cause != ZONE_FULL ? "no pool suits the request"
           : failed->barred_pools != 0  ? "the memory that the request may use is full"
                                        : "bookkeeping and reserves";
}

static void print_cause(prose *out, const results *run, const postmortem *heap,
                        const results *floor)
{
    const uint64_t budget = pool_bytes(&run->board);
    const uint64_t need = least_need(run, floor);
    const printable_text when = printable_format(
        need == floor->peak_pinned_bytes ? "at its peak, in %s"
                                         : "in %s, before the frames that are counted",
        report_when(run, least_need_frame(run, floor)).text);
    if (budget >= need && run->failure.barred_pools != 0) {
        fprintf(out->text, "Cause: %s.\n", cause_of(&run->failure, heap));
        return;
    }
    if (budget >= need) {
        fprintf(out->text,
                "Cause: %s. The pools hold %s more than the %s bytes that the program pins %s.\n",
                cause_of(&run->failure, heap), format_memory(budget - need).text,
                format_count(need).text, when.text);
        return;
    }
    fprintf(out->text,
            "Cause: too little memory; no allocator could fit in %s%s%s.\n"
            "The program pins %s bytes %s, which is %s more than the pools hold.\n",
            budget % 1024 == 0 ? format_size(budget).text : format_count(budget).text,
            budget % 1024 == 0 ? "" : " bytes",
            run->failure.cause == ZONE_FRAGMENTED ? ", though fragmentation struck first" : "",
            format_count(need).text, when.text, format_count(need - budget).text);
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
    if (fails_to_init(run)) {
        fputs("Cause: the heap keeps its records in a pool that is not exclusive, and this board "
              "has none.\n",
              out->text);
        return;
    }
    print_cause(out, run, heap, floor);
    if (run->failure.cause == ZONE_NO_POOL) {
        print_demand(out, run);
    } else {
        print_moment(out, run, heap);
    }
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
