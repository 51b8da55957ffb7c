/* Wording that several reports share. */
#include <string.h>

#include "common/report/report.h"
#include "common/results/firmware.h"

short_text format_seconds_range(double low, double high)
{
    const short_text from = format_seconds(low);
    const short_text to = format_seconds(high);
    return strcmp(from.text, to.text) == 0 ? from
                                           : short_format("%.14s..%.14s", from.text, to.text);
}

short_text format_stall(const stall_range *cost)
{
    return format_seconds_range(stall_total(&cost->low), stall_total(&cost->high));
}

short_text format_number_of(uint64_t count, const char *noun)
{
    return short_format("%.19s %.10s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}

short_text format_share(double part, double whole)
{
    return short_format("%.1f%%", whole > 0 ? 100 * part / whole : 0);
}

printable_text report_pool_list(const board *target)
{
    printable_text list = {""};
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        append_text(&list, "%s%s", pool > 0 ? "," : "", format_size(target->pools[pool].size).text);
    }
    return list;
}

printable_text report_origin(const char *site, const char *name)
{
    return *site != '\0' && *name != '\0' ? printable_format("%s from %s", name, site)
                                          : printable(*name != '\0'   ? name
                                                      : *site != '\0' ? site
                                                                      : "unknown site");
}

printable_text report_supposition(const supposition *item)
{
    return item->kind == SUPPOSE_LEFT_OUT
               ? printable(item->name)
               : printable_format("%s=%s", item->name,
                                  item->kind == SUPPOSE_PLACED ? item->memory
                                                               : format_size(item->size).text);
}

typedef struct cause_wording {
    const char *word;
    const char *phrase;
} cause_wording;

static cause_wording wording_of(zone_status cause)
{
    switch (cause) {
    case ZONE_FULL:
        return (cause_wording){"full", "memory is full"};
    case ZONE_FRAGMENTED:
        return (cause_wording){"fragmented", "memory is fragmented"};
    case ZONE_TOO_LARGE:
        return (cause_wording){"too_large", "no pool is that large"};
    case ZONE_NO_POOL:
        return (cause_wording){"no_pool", "no pool has the index or capabilities that it requires"};
    default:
        return (cause_wording){"refused", "the allocator refused it"};
    }
}

const char *report_cause_word(zone_status cause)
{
    return wording_of(cause).word;
}

printable_text report_overflows(const board *target, const outside_use *outside)
{
    const uint64_t heap_lack = firmware_heap_lack(target, outside);
    printable_text text = {""};
    if (heap_lack > 0) {
        append_text(&text, "the C heap that the firmware is linked with is %s too small",
                    format_memory(heap_lack).text);
    }
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        if (firmware_overflows(target, outside, pool)) {
            append_text(&text, "%sRAM '%s' is %s too small", *text.text != '\0' ? " and " : "",
                        target->pools[pool].name,
                        format_memory((uint64_t)-firmware_left(target, outside, pool)).text);
        }
    }
    return printable(text.text);
}

printable_text report_when(const results *run, uint64_t frame)
{
    const uint64_t calls = run->run.frame_calls;
    return calls <= 1
               ? printable_format(calls == 0 ? "frame %s" : "call %s", format_count(frame).text)
               : printable_format("calls %s to %s", format_count(frame * calls).text,
                                  format_count((frame + 1) * calls - 1).text);
}

printable_text report_length(const results *run)
{
    const uint64_t calls = run->run.frame_calls;
    return calls == 0 ? printable(format_number_of(run->frames, "frame").text)
                      : printable_format("%s of %s", format_number_of(run->frames, "step").text,
                                         format_number_of(calls, "call").text);
}

printable_text report_verdict(const results *run)
{
    const failure_result *failed = &run->failure;
    const printable_text overflows = report_overflows(&run->board, &run->outside);
    printable_text line = {""};
    if (!run->fits) {
        append_text(&line, "%s: in %s",
                    run->run.gaps & GAPS_THAT_OVERSTATE ? "May not fit" : "Does not fit",
                    report_when(run, failed->frame).text);
        if (*failed->level != '\0') {
            append_text(&line, " (%s)", failed->level);
        }
        append_text(&line, ", %s bytes", format_count(failed->size).text);
        if (*failed->site != '\0' || *failed->name != '\0') {
            append_text(&line, " for %s", report_origin(failed->site, failed->name).text);
        }
        if (failed->grown_from > 0) {
            append_text(&line, ", to resize a block of %s,", format_count(failed->grown_from).text);
        }
        append_text(&line, " were refused because %s.",
                    fails_to_init(run) ? "every pool is exclusive, so zone_init() fails"
                                       : wording_of(failed->cause).phrase);
    } else if (*overflows.text != '\0') {
        append_text(&line, "Does not fit: the zone's pools are enough, but %s%s.", overflows.text,
                    firmware_heap_lack(&run->board, &run->outside) > 0 ? ""
                                                                       : " for them and the rest");
    } else if (run->run.gaps & GAPS_THAT_HIDE_BLOCKS) {
        append_text(&line, "Undecided: the log lacks blocks; those that it has fit.");
    } else if (run->run.incomplete) {
        append_text(&line, "Undecided: the recording was cut short; its first %s play.",
                    report_length(run).text);
    } else if (run->run.live) {
        /* A live run only samples its pools, so it may have missed the least headroom. */
        append_text(&line, "Fits: %s.", report_length(run).text);
    } else {
        append_text(&line, "Fits%s: %s, with at least %s of headroom.",
                    run->run.gaps != 0 ? ", as far as the log shows" : "", report_length(run).text,
                    format_memory(run->headroom_bytes).text);
    }
    return printable(line.text);
}

printable_text report_late_frames(const results *run)
{
    return printable_format(
        "%s%s of %s frames of play %s more than %s", run->run.has_accesses ? "" : "at least ",
        format_count(run->late_frames).text, format_count(run->played_frames).text,
        board_has_ranges(&run->board) ? "may stall" : "stall",
        format_seconds(run->board.frame_budget.value).text);
}

bool report_uses_flash(const results *run)
{
    const size_t flash = run->board.pool_count;
    return run->run.mapped || activity_accesses(&run->total, flash, flash + 1) > 0 ||
           run->total.memories[flash].outside_accesses > 0;
}

bool report_uses_cache(const results *run)
{
    bool found = run->board.flash.cache != 0 && report_uses_flash(run);
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        found |= run->board.pools[pool].cache != 0;
    }
    return found;
}

static const char *part_label(stall_cause cause, bool uses_flash)
{
    return cause == STALL_SLOW_TIER && uses_flash ? "slow RAM and flash" : stall_cause_text(cause);
}

const char *report_part_label(const results *run, stall_cause cause)
{
    return part_label(cause, report_uses_flash(run));
}

bool report_has_part(const results *run, stall_cause cause)
{
    return !run->run.malloc_only || (cause != STALL_STORAGE && cause != STALL_REBUILDS);
}

printable_text report_frame_cause(const frame_record *frame)
{
    const stall *low = &frame->stall.low;
    const stall *high = &frame->stall.high;
    const stall_cause cause = stall_main_cause(high);
    printable_text line = {""};
    append_text(&line, "%s %s", part_label(cause, frame->mapped_accesses > 0),
                format_seconds_range(low->of[cause], high->of[cause]).text);
    if (cause == STALL_STORAGE) {
        append_text(&line, ": %s (%s)", format_number_of(frame->loads, "load").text,
                    format_traffic(frame->load_bytes).text);
    } else if (cause == STALL_SLOW_TIER && frame->missed.fills > 0) {
        append_text(&line, ": %s line fills", format_count(frame->missed.fills).text);
    } else if (cause == STALL_SLOW_TIER) {
        const uint64_t slow = frame->slow_accesses + frame->mapped_accesses;
        append_text(
            &line, ": %s accesses, %s of all", format_count(slow).text,
            format_share((double)slow, (double)(frame->accesses + frame->mapped_accesses)).text);
    } else if (cause == STALL_REBUILDS) {
        append_text(&line, ": %s", format_number_of(frame->rebuilds, "object").text);
    } else if (cause == STALL_MOVES) {
        append_text(&line, ": %s copied", format_traffic(frame->moved_bytes).text);
    }
    return line;
}

void report_label(FILE *out, const char *label)
{
    fprintf(out, "%-*s", REPORT_LABEL_WIDTH, label);
}
