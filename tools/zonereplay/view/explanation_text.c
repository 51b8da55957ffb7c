#include "common/report/table.h"
#include "common/results/firmware.h"
#include "common/results/instructions.h"
#include "zonereplay/view/reports.h"

enum { WORST_FRAMES_SHOWN = 5 };

static void print_moment(const explanation *found)
{
    const postmortem *heap = &found->heap;
    const failure_result *failed = &found->run.failure;
    printf("Then %s bytes were pinned and %s were free or purgeable; the largest gap held %s.\n",
           format_count(failed->pinned_bytes).text, format_count(heap->unpinned_bytes).text,
           format_count(heap->largest_possible).text);
    if (heap->shortfall > 0) {
        printf("Shortfall: %s bytes for this request.\n", format_count(heap->shortfall).text);
    } else if (found->config->allocator == SIM_CLASSIC) {
        puts("That gap was large enough, but the classic zone's lap started inside it.");
    } else {
        puts("That gap was large enough, but the request's alignment, pool or capabilities, or a "
             "reserve, ruled it out.");
    }
}

static void print_cause(const explanation *found)
{
    const uint64_t budget = pool_bytes(&found->run.board);
    const uint64_t floor = found->floor.peak_pinned_bytes;
    const zone_status cause = found->run.failure.cause;
    if (is_below_floor(found)) {
        printf("Cause: too little memory; no allocator could fit in %s%s.\n"
               "The program pins %s bytes at its peak, %s more than the pools hold.\n",
               budget % 1024 == 0 ? format_size(budget).text : format_count(budget).text,
               budget % 1024 == 0 ? "" : " bytes", format_count(floor).text,
               format_count(floor - budget).text);
        return;
    }
    printf("Cause: %s. The pools hold %s more than the %s bytes that are pinned at the peak.\n",
           cause == ZONE_FRAGMENTED ? "fragmentation"
           : cause == ZONE_FULL     ? "bookkeeping and reserves"
                                    : "no pool suits the request",
           format_memory(budget - floor).text, format_count(floor).text);
}

static void print_holders(const char *title, const named_holders *list, bool with_offsets)
{
    table grid = {.layout = "rrl"};
    if (list->count == 0) {
        return;
    }
    printf("\n%s\n", title);
    table_titles(&grid, with_offsets ? "Offset|bytes|allocated by" : "Bytes|blocks|allocated by");
    for (size_t i = 0; i < list->count; i++) {
        const holder *item = &list->items[i];
        table_cell(&grid, "%s", format_count(with_offsets ? item->offset : item->bytes).text);
        table_cell(&grid, "%s", format_count(with_offsets ? item->bytes : item->blocks).text);
        table_cell(&grid, "%s", report_origin(list->sites[i], list->names[i]).text);
    }
    table_print(&grid, stdout, "  ");
}

static void print_failure(const explanation *found)
{
    const postmortem *heap = &found->heap;
    const bool one = heap->splitter_count == 1;
    print_cause(found);
    print_moment(found);
    const printable_text title = printable_format(
        "%zu pinned block%s a stretch of %s in pool '%s' that would have held it%s:",
        heap->splitter_count, one ? " splits" : "s split", format_memory(heap->gap_bytes).text,
        found->run.board.pools[heap->gap_pool].name,
        heap->splitter_count > heap->splitters.count ? "; the first are" : "");
    print_holders(title.text, &heap->splitters, true);
    print_holders("Largest holders by call site, at the failure:", &heap->sites, false);
    print_holders("Largest pinned lumps:", &heap->lumps, false);
}

static printable_text describe_memory(const results *run, size_t first, size_t end)
{
    const uint64_t accesses = activity_accesses(&run->total, first, end) +
                              report_outside_accesses(run, first) -
                              report_outside_accesses(run, end);
    uint64_t fills = 0;
    for (size_t memory = 0; memory < end; memory++) {
        fills += memory >= first || first == 1
                     ? run->total.memories[memory].missed[BY_PROGRAM].fills
                     : 0;
    }
    printable_text text = printable_format(
        "%s accesses, %s of all", format_count(accesses).text,
        format_share((double)accesses, (double)(run->accesses + run->mapped_accesses +
                                                report_outside_accesses(run, 0)))
            .text);
    if (fills > 0) {
        append_text(&text, "; %s line fills", format_count(fills).text);
    }
    return text;
}

static printable_text describe_cost(const results *run, const culprits *cost, cost_kind kind)
{
    const size_t flash = run->board.pool_count;
    switch (kind) {
    case COST_REREADS:
        return printable_format("%s loads (%s) of what had been purged",
                                format_count(cost->rereads).text,
                                format_traffic(cost->reread_bytes).text);
    case COST_FIRST_READS:
        return printable_format("%s loads (%s)", format_count(cost->first_reads).text,
                                format_traffic(cost->first_read_bytes).text);
    case COST_SLOW_RAM:
        return describe_memory(run, 1, flash);
    case COST_FLASH:
        return describe_memory(run, flash, flash + 1);
    case COST_MOVES:
        return printable_format("%s blocks (%s)", format_count(run->total.moves).text,
                                format_traffic(run->total.moved_bytes).text);
    case COST_ALLOCATOR:
        return printable_format("%.1f million instructions",
                                allocator_instructions(&run->total) / 1e6);
    default:
        return printable(format_number_of(run->total.rebuilds, "object").text);
    }
}

static void print_costs(const explanation *found)
{
    const culprits *cost = &found->cost;
    const results *run = &found->run;
    const double total = stall_total(&run->stall.low);
    const bool known = run->run.has_accesses;
    if (total == 0) {
        puts(known ? "It never stalls."
                   : "It loads and moves nothing. The slow-tier cost is unknown: the trace has no "
                     "access counts.");
        return;
    }
    printf("Main cost: %s, %s of %s%s%s.\n\n", cost_kind_text(cost->main_cost),
           format_share(cost->seconds[cost->main_cost], total).text, format_seconds(total).text,
           known ? " of stall" : " of known stall",
           board_has_ranges(&run->board) ? ", at the low end of the range" : "");
    table grid = {.layout = "lrl"};
    for (cost_kind kind = 0; kind < COST_KINDS; kind++) {
        const bool is_of_cache =
            kind == COST_REREADS || kind == COST_FIRST_READS || kind == COST_REBUILDS;
        if ((kind == COST_FLASH && !report_uses_flash(run)) ||
            (is_of_cache && run->run.malloc_only)) {
            continue;
        }
        table_cell(&grid, "%s", cost_kind_text(kind));
        if (!known && (kind == COST_SLOW_RAM || kind == COST_FLASH || kind == COST_REBUILDS)) {
            table_titles(&grid, "unknown|the trace has no access counts");
        } else {
            table_cell(&grid, "%s", format_seconds(cost->seconds[kind]).text);
            table_cell(&grid, "%s", describe_cost(run, cost, kind).text);
        }
    }
    table_print(&grid, stdout, "  ");
}

static void print_limit(const explanation *found)
{
    const results *limit = &found->foreseen;
    const char *label = report_part_label(&found->run, STALL_SLOW_TIER);
    if (!foresight_applies(&found->run)) {
        return;
    }
    printf("\nWith foresight the stall would be %s: %s in %s, with %s of the accesses outside the "
           "first pool.\n",
           format_stall(&limit->stall).text, format_seconds(limit->stall.low.slow_tier).text, label,
           format_share((double)(limit->slow_accesses + limit->mapped_accesses),
                        (double)(limit->accesses + limit->mapped_accesses))
               .text);
    puts(found->run.run.malloc_only ? "That puts the densest blocks in the fastest pools for free."
                                    : "That puts each level's densest blocks in the fastest pools "
                                      "for free, and loads nothing twice.");
    if (found->run.stall.low.slow_tier < limit->stall.low.slow_tier) {
        printf("It is no limit here: this run loses less in %s, as its blocks take turns in fast "
               "RAM.\n",
               label);
    }
}

static void print_worst_frames(const results *run)
{
    table grid = {.layout = "rlrl"};
    if (run->worst_frame_count == 0) {
        return;
    }
    puts("\nWorst frames:");
    table_titles(&grid,
                 run->run.malloc_only ? "Frame||stall|main cause" : "Frame|level|stall|main cause");
    for (size_t i = 0; i < run->worst_frame_count && i < WORST_FRAMES_SHOWN; i++) {
        const frame_record *frame = &run->worst_frames[i];
        table_cell(&grid, "%s", format_count(frame->number).text);
        table_cell(&grid, "%s", frame->level);
        table_cell(&grid, "%s", format_stall(&frame->stall).text);
        table_cell(&grid, "%s", report_frame_cause(frame).text);
    }
    table_print(&grid, stdout, "  ");
}

static void print_ranking(const results *run, const object_ranking *ranking, bool rereads)
{
    const bool by_misses = report_uses_cache(run);
    table grid = {.layout = "rrrl"};
    if (ranking->count == 0) {
        return;
    }
    if (rereads) {
        puts("\nLumps reloaded most:");
    } else {
        printf("\nHottest blocks in %s:\n", report_part_label(run, STALL_SLOW_TIER));
    }
    table_titles(&grid, rereads     ? "Stall|rereads|size|lump"
                        : by_misses ? "Stall|line fills|bytes|blocks"
                                    : "Stall|slow accesses|bytes|blocks");
    for (size_t i = 0; i < ranking->count; i++) {
        const object_result *object = ranking->items[i];
        table_cell(&grid, "%s", format_seconds(ranking->scores[i]).text);
        table_cell(&grid, "%s",
                   format_count(rereads     ? object->reloads
                                : by_misses ? (uint64_t)object->line_fills
                                            : object->slow_accesses)
                       .text);
        table_cell(&grid, "%s", format_memory(MAX(object->size, object->peak_pinned_bytes)).text);
        table_cell(&grid, "%s%s", report_origin(object->site, object->name).text,
                   object->mapped ? ", in flash" : "");
    }
    table_print(&grid, stdout, "  ");
}

static void print_gain(const results *run, const advice *entry)
{
    const results *outcome = &entry->outcome;
    const bool known = run->run.has_accesses;
    if (all_fits(run)) {
        printf("     The %s falls by %s, from %s to %s.\n", known ? "stall" : "known stall",
               format_share(entry->gain_seconds, stall_total(&run->stall.low)).text,
               format_stall(&run->stall).text, format_stall(&outcome->stall).text);
    } else {
        printf("     It fits, with %s of headroom and %s%s.\n",
               format_memory(outcome->headroom_bytes).text,
               known ? format_stall(&outcome->stall).text : "an unknown stall",
               known ? " of stall" : "");
    }
}

static void print_command(const json_t *arguments)
{
    fputs("     $ zonereplay", stdout);
    print_arguments(arguments);
    putchar('\n');
}

static void print_advice(const explanation *found, const board_options *typed)
{
    const advice_list *list = &found->advice;
    if (list->entries.count == 0) {
        printf("\nNo advice: no change that was replayed %s.\n",
               results_exit_status(&found->run) == EXIT_FITS ? "cuts the stall by 1%"
                                                             : "makes it fit");
        return;
    }
    puts("\nAdvice, least effort first; each was checked by replaying:");
    for (size_t i = 0; i < list->entries.count; i++) {
        const advice *entry = &list->entries.items[i];
        json_t *commands = advice_commands(found, typed, entry);
        printf("  %zu. %s.\n", i + 1, entry->action.text);
        print_gain(&found->run, entry);
        for (size_t line = 0; line < json_array_size(commands); line++) {
            print_command(json_array_get(commands, line));
        }
        json_decref(commands);
    }
}

void explanation_print(const explanation *found, const board_options *typed)
{
    const results *run = &found->run;
    report_heading(stdout, run);
    if (run->fits) {
        report_slow_card(stdout, run);
    }
    report_assumptions(stdout, run);
    report_outcome(stdout, run);
    putchar('\n');
    if (run->fits) {
        print_costs(found);
        print_limit(found);
        print_worst_frames(run);
        print_ranking(run, &found->cost.reread, true);
        print_ranking(run, &found->cost.slow, false);
    } else {
        print_failure(found);
    }
    peak_print(&found->floor);
    cuts_print(found);
    print_advice(found, typed);
}
