#include "zonereplay/view/captions.h"

#include "common/report/report.h"
#include "common/support/paths.h"

static short_text size_of(const board_pool *pool)
{
    return pool->size % 1024 == 0 ? format_size(pool->size) : format_memory(pool->size);
}

printable_text caption_title(const results *run)
{
    const run_description *what = &run->run;
    const bool described = what->description && *what->description;
    printable_text caption = {""};
    append_text(&caption, "%s%s%s on ",
                described ? what->description : path_base_name(what->source),
                what->scope ? ", " : "", what->scope ? what->scope : "");
    if (*run->board.name) {
        append_text(&caption, "%s: ", run->board.name);
    }
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        append_text(&caption, "%s%s", pool ? " + " : "", size_of(&run->board.pools[pool]).text);
    }
    return printable(caption.text);
}

printable_text caption_workload(const results *run)
{
    printable_text caption = caption_title(run);
    append_text(&caption, "%s%s", report_exceeds_ram(&run->board) ? " (over its RAM)" : "",
                caption_flash(run));
    return caption;
}

printable_text caption_outcome(const results *run)
{
    const char *hints = run->run.hints ? " with hints" : "";
    const char *omission = run_omission(&run->run);
    if (!run->fits) {
        return printable_format("%s%s: fails in frame %s, %s", run->run.allocator, hints,
                                format_count(run->failure.frame).text,
                                zone_status_text(run->failure.cause));
    }
    return printable_format("%s%s: %s%s, %s read%s%s", run->run.allocator, hints,
                            run->run.has_accesses ? format_stall(&run->stall).text : "",
                            run->run.has_accesses ? " of modelled stall" : "stall unknown",
                            format_traffic(run->total.load_bytes).text, omission ? ", " : "",
                            omission ? omission : "");
}

const char *caption_flash(const results *run)
{
    return run->run.mapped || run->mapped_accesses > 0 ? ", with lumps in flash" : "";
}

printable_text caption_pool(const board *target, size_t pool)
{
    const board_pool *shown = &target->pools[pool];
    printable_text caption =
        printable_format("Pool %zu (%s), %s", pool + 1, shown->name, size_of(shown).text);
    if (pool_exceeds_ram(shown)) {
        append_text(&caption, ", larger than its RAM of %s",
                    format_size((uint64_t)shown->ram.value).text);
    }
    return caption;
}

printable_text caption_stall_caveat(const results *run)
{
    if (!run->run.has_accesses) {
        return printable_format(", without %s, whose cost is unknown",
                                report_part_label(run, STALL_SLOW_TIER));
    }
    return printable(board_has_ranges(&run->board) ? ", at the low end of its range" : "");
}

const char *caption_legend_note(colouring colours, const results *run)
{
    bool has_uncached = false;
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        has_uncached |= run->board.pools[pool].cache == 0;
    }
    return colours == COLOUR_BY_HEAT && board_has_caches(&run->board) && has_uncached
               ? "Uncached pools are coloured by lines touched, not by misses."
               : "";
}
