/* What a run's stall consists of. */
#include "common/results/instructions.h"
#include "zonereplay/view/reports.h"

enum { WORST_FRAMES_SHOWN = 5 };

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
        "%s accesses, %s of all%s", format_count(accesses).text,
        format_share((double)accesses, (double)(run->accesses + run->mapped_accesses +
                                                report_outside_accesses(run, 0)))
            .text,
        report_outside_accesses(run, 0) > 0 ? " in and outside the zone" : "");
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

static void print_costs(prose *out, const explanation *found)
{
    const culprits *cost = &found->cost;
    const results *run = &found->run;
    const double total = stall_total(&run->stall.low);
    const bool known = run->run.has_accesses;
    if (total == 0) {
        fprintf(out->text, "%s\n",
                known
                    ? "It never stalls."
                    : "It loads and moves nothing. The slow-tier cost is unknown: the trace has no "
                      "access counts.");
        return;
    }
    fprintf(out->text, "Main cost: %s, %s of %s%s%s.\n\n", cost_kind_text(cost->main_cost),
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
    prose_table(out, &grid, "  ", 0);
}

static void print_limit(prose *out, const explanation *found)
{
    const results *limit = &found->foreseen;
    const char *label = report_part_label(&found->run, STALL_SLOW_TIER);
    if (!foresight_applies(&found->run)) {
        return;
    }
    fprintf(out->text,
            "\nWith foresight the stall would be %s: %s in %s, with %s of the accesses outside the "
            "first pool.\n",
            format_stall(&limit->stall).text, format_seconds(limit->stall.low.slow_tier).text,
            label,
            format_share((double)(limit->slow_accesses + limit->mapped_accesses),
                         (double)(limit->accesses + limit->mapped_accesses))
                .text);
    fprintf(out->text, "%s\n",
            found->run.run.malloc_only
                ? "That puts the densest blocks in the fastest pools for free."
                : "That puts each level's densest blocks in the fastest pools "
                  "for free, and loads nothing twice.");
    if (found->run.stall.low.slow_tier < limit->stall.low.slow_tier) {
        fprintf(out->text,
                "It is no limit here: this run loses less in %s, as its blocks take turns in fast "
                "RAM.\n",
                label);
    }
}

void costs_print(prose *out, const explanation *found)
{
    print_costs(out, found);
    print_limit(out, found);
}

void worst_frames_print(prose *out, const results *run)
{
    const bool in_steps = run->run.frame_calls > 0;
    table grid = {.layout = in_steps ? "rrrl" : "rlrl"};
    if (run->worst_frame_count == 0) {
        return;
    }
    prose_heading(out, in_steps ? "Worst steps:" : "Worst frames:");
    table_titles(&grid, in_steps               ? "Step|from call|stall|main cause"
                        : run->run.malloc_only ? "Frame||stall|main cause"
                                               : "Frame|level|stall|main cause");
    for (size_t i = 0; i < run->worst_frame_count && i < WORST_FRAMES_SHOWN; i++) {
        const frame_record *frame = &run->worst_frames[i];
        table_cell(&grid, "%s", format_count(frame->number).text);
        table_cell(&grid, "%s",
                   in_steps ? format_count(frame->number * run->run.frame_calls).text
                            : frame->level);
        table_cell(&grid, "%s", format_stall(&frame->stall).text);
        table_cell(&grid, "%s", report_frame_cause(frame).text);
    }
    prose_table(out, &grid, "  ", 1);
}

static void print_ranking(prose *out, const results *run, const object_ranking *ranking,
                          bool rereads)
{
    const bool by_misses = report_uses_cache(run);
    table grid = {.layout = "rrrl"};
    if (ranking->count == 0) {
        return;
    }
    if (rereads) {
        prose_heading(out, "Lumps reloaded most:");
    } else {
        prose_heading(
            out, printable_format("Hottest blocks in %s:", report_part_label(run, STALL_SLOW_TIER))
                     .text);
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
    prose_table(out, &grid, "  ", 1);
}

void culprits_print(prose *out, const explanation *found)
{
    print_ranking(out, &found->run, &found->cost.reread, true);
    print_ranking(out, &found->run, &found->cost.slow, false);
}
