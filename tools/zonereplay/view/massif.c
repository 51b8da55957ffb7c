#include <inttypes.h>
#include <stdlib.h>

#include "zonereplay/view/captions.h"
#include "zonereplay/view/pictures.h"

enum { SNAPSHOTS_WRITTEN = 100, DETAIL_PERIOD = 10 };

typedef struct holding {
    uint32_t site;
    uint32_t name;
    uint64_t bytes;
    uint64_t site_bytes;
    size_t site_names;
} holding;

typedef struct pinned_total {
    uint64_t payload;
    uint64_t overhead;
} pinned_total;

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_site_and_name(const void *left, const void *right)
{
    const holding *a = left;
    const holding *b = right;
    return a->site != b->site ? compare(a->site, b->site) : compare(a->name, b->name);
}

static int largest_first(const void *left, const void *right)
{
    const holding *a = left;
    const holding *b = right;
    if (a->site_bytes != b->site_bytes) {
        return compare(b->site_bytes, a->site_bytes);
    }
    return a->site == b->site && a->bytes != b->bytes ? compare(b->bytes, a->bytes)
                                                      : by_site_and_name(a, b);
}

/* ms_print drops the rest of a line at '#'. */
static void end_line_with(FILE *target, const char *text)
{
    const printable_text shown = printable(*text ? text : "(unknown)");
    for (const char *letter = shown.text; *letter; letter++) {
        fputs(*letter == '#' ? "\\x23" : (const char[]){*letter, '\0'}, target);
    }
    fputc('\n', target);
}

static bool is_pinned(const placement *held)
{
    return class_of_tag(held->block.tag) != CLASS_CACHE;
}

/* Leaves one row for each site and name, and returns how many there are. */
static size_t gather(const heap_history *history, size_t snapshot, holding *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < history->placements.count; i++) {
        const placement *held = &history->placements.items[i];
        if (is_pinned(held) && snapshot >= held->first && snapshot - held->first < held->count) {
            rows[count++] = (holding){
                .site = held->block.site, .name = held->block.name, .bytes = held->block.size};
        }
    }
    qsort(rows, count, sizeof *rows, by_site_and_name);
    size_t merged = 0;
    for (size_t i = 0; i < count; i++) {
        if (merged > 0 && by_site_and_name(&rows[merged - 1], &rows[i]) == 0) {
            rows[merged - 1].bytes += rows[i].bytes;
        } else {
            rows[merged++] = rows[i];
        }
    }
    return merged;
}

/* Gives each row the totals of its site, and returns the number of sites. */
static size_t total_sites(holding *rows, size_t count)
{
    size_t sites = 0;
    for (size_t first = 0, end = 0; first < count; first = end, sites++) {
        uint64_t bytes = 0;
        for (; end < count && rows[end].site == rows[first].site; end++) {
            bytes += rows[end].bytes;
        }
        for (size_t i = first; i < end; i++) {
            rows[i].site_bytes = bytes;
            rows[i].site_names = end - first;
        }
    }
    return sites;
}

static void write_tree(FILE *target, const run_samples *sampled, size_t snapshot, uint64_t payload)
{
    holding *rows = allocate(sampled->history.placements.count + 1, sizeof *rows);
    const size_t count = gather(&sampled->history, snapshot, rows);
    fprintf(target, "n%zu: %" PRIu64 " (pinned blocks) by call site\n", total_sites(rows, count),
            payload);
    qsort(rows, count, sizeof *rows, largest_first);
    for (size_t i = 0; i < count; i++) {
        const bool unnamed = rows[i].site_names == 1 && rows[i].name == 0;
        if (i == 0 || rows[i].site != rows[i - 1].site) {
            fprintf(target, " n%zu: %" PRIu64 " ", unnamed ? 0 : rows[i].site_names,
                    rows[i].site_bytes);
            end_line_with(target, sampled->names.items[rows[i].site]);
        }
        if (!unnamed) {
            fprintf(target, "  n0: %" PRIu64 " ", rows[i].bytes);
            end_line_with(target, sampled->names.items[rows[i].name]);
        }
    }
    free(rows);
}

static pinned_total *total_snapshots(const heap_history *history)
{
    pinned_total *totals = allocate(history->frames.count + 1, sizeof *totals);
    for (size_t i = 0; i < history->placements.count; i++) {
        const placement *held = &history->placements.items[i];
        for (size_t at = 0; is_pinned(held) && at < held->count; at++) {
            totals[held->first + at].payload += held->block.size;
            totals[held->first + at].overhead += held->block.span - held->block.size;
        }
    }
    return totals;
}

void write_massif(FILE *target, const run_samples *sampled)
{
    const size_t count = sampled->history.frames.count;
    pinned_total *totals = total_snapshots(&sampled->history);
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
        fprintf(target,
                "snapshot=%zu\ntime=%" PRIu64 "\nmem_heap_B=%" PRIu64 "\nmem_heap_extra_B=%" PRIu64
                "\nmem_stacks_B=0\nheap_tree=%s\n",
                written++, sampled->origin + sampled->history.frames.items[i], totals[i].payload,
                totals[i].overhead,
                i == peak  ? "peak"
                : detailed ? "detailed"
                           : "empty");
        if (detailed) {
            write_tree(target, sampled, i, totals[i].payload);
        }
    }
    free(totals);
}
