#include <inttypes.h>

#include "zonereplay/analysis/holders.h"
#include "zonereplay/view/captions.h"
#include "zonereplay/view/pictures.h"

/* massif-visualizer requires exactly this on both sides of a snapshot's number. */
#define SEPARATOR "#-----------\n"

enum { SNAPSHOTS_WRITTEN = 100, DETAIL_PERIOD = 10 };

typedef struct pinned_total {
    uint64_t payload;
    uint64_t overhead;
} pinned_total;

/* ms_print drops the rest of a line at '#'. */
static void end_line_with(FILE *target, const char *text)
{
    g_autoptr(GString) shown = g_string_new(printable(*text ? text : "(unknown)").text);
    g_string_replace(shown, "#", "\\x23", 0);
    fprintf(target, "%s\n", shown->str);
}

static void write_tree(FILE *target, const run_samples *sampled, size_t snapshot, uint64_t payload)
{
    holder_list parts = {0};
    for (size_t i = 0; i < sampled->history.placements.count; i++) {
        const placement *held = &sampled->history.placements.items[i];
        if (is_pinned(held->block.tag) && snapshot >= held->first &&
            snapshot - held->first < held->count) {
            ARRAY_PUSH(&parts,
                       (holder){held->block.site, held->block.name, .bytes = held->block.size});
        }
    }
    const holder_list sites = holders_by_site(&parts);
    fprintf(target, "n%zu: %" PRIu64 " (pinned blocks) by call site\n", sites.count, payload);
    for (const holder *site = sites.items; site != sites.items + sites.count; site++) {
        const holder *part = &parts.items[site->first_part];
        const size_t listed = site->part_count == 1 && part->name == 0 ? 0 : site->part_count;
        fprintf(target, " n%zu: %" PRIu64 " ", listed, site->bytes);
        end_line_with(target, sampled->names.items[site->site]);
        for (size_t i = 0; i < listed; i++) {
            fprintf(target, "  n0: %" PRIu64 " ", part[i].bytes);
            end_line_with(target, sampled->names.items[part[i].name]);
        }
    }
    free(sites.items);
    free(parts.items);
}

static pinned_total *total_snapshots(const heap_history *history)
{
    pinned_total *totals = allocate(history->frames.count + 1, sizeof *totals);
    for (size_t i = 0; i < history->placements.count; i++) {
        const placement *held = &history->placements.items[i];
        for (size_t at = 0; is_pinned(held->block.tag) && at < held->count; at++) {
            totals[held->first + at].payload += held->block.size;
            totals[held->first + at].overhead += held->block.span - held->block.size;
        }
    }
    return totals;
}

void write_massif(FILE *target, const run_samples *sampled)
{
    const size_t count = sampled->history.frames.count;
    g_autofree pinned_total *totals = total_snapshots(&sampled->history);
    size_t peak = 0;
    for (size_t i = 0; i < count; i++) {
        peak = totals[i].payload > totals[peak].payload ? i : peak;
    }
    /* Massif has no unit for frames; "i" is the one that ms_print shows as a plain count. */
    fputs("desc: pinned blocks of the zone; time counts frames\ncmd: ", target);
    end_line_with(target, caption_workload(sampled->run).text);
    fputs("time_unit: i\n", target);
    const size_t step = count / SNAPSHOTS_WRITTEN + 1;
    for (size_t i = 0, written = 0; i < count; i++) {
        const bool detailed = i == peak || i + 1 == count || i % (step * DETAIL_PERIOD) == 0;
        if (i % step != 0 && !detailed) {
            continue;
        }
        fprintf(target, SEPARATOR "snapshot=%zu\n" SEPARATOR, written++);
        fprintf(target,
                "time=%" PRIu64 "\nmem_heap_B=%" PRIu64 "\nmem_heap_extra_B=%" PRIu64
                "\nmem_stacks_B=0\nheap_tree=%s\n",
                sampled->origin + sampled->history.frames.items[i], totals[i].payload,
                totals[i].overhead,
                i == peak  ? "peak"
                : detailed ? "detailed"
                           : "empty");
        if (detailed) {
            write_tree(target, sampled, i, totals[i].payload);
        }
    }
}
