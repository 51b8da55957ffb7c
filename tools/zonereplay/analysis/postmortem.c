#include "zonereplay/analysis/postmortem.h"

#include <stdlib.h>

/* More than any allocator here adds to a payload, so that a stretch found is surely enough. */
enum { HEADER_ALLOWANCE = 32 };

/* The pinned blocks from `first`, `count` of them, and the gaps on both sides. */
typedef struct stretch {
    const sim_block *first;
    size_t count;
    uint64_t offset;
    uint64_t bytes;
    uint64_t pinned_bytes;
} stretch;

typedef struct site_total {
    uint32_t site;
    uint64_t bytes;
    uint64_t blocks;
} site_total;

static void keep(holder_list *list, const simulation *sim, const sim_block *block)
{
    if (list->count < HOLDERS_KEPT) {
        list->items[list->count++] = (holder){.site = copy_text(sim_name(sim, block->site)),
                                              .name = copy_text(sim_name(sim, block->name)),
                                              .bytes = block->size,
                                              .blocks = 1,
                                              .offset = block->offset};
    }
}

static bool is_easier_to_clear(const stretch *candidate, const stretch *best)
{
    return best->first == NULL || candidate->count < best->count ||
           (candidate->count == best->count && candidate->pinned_bytes < best->pinned_bytes);
}

/* Slides a window over the pinned blocks of one pool, which runs from `start` to `end`. */
static void find_stretch(const sim_block *pinned, size_t count, uint64_t start, uint64_t end,
                         uint64_t needed, stretch *best)
{
    size_t past = 0;
    uint64_t pinned_bytes = 0;
    for (size_t first = 0; first < count; first++) {
        while (past < count && (past <= first || pinned[past].offset - start < needed)) {
            pinned_bytes += pinned[past++].span;
        }
        const uint64_t bytes = (past < count ? pinned[past].offset : end) - start;
        const stretch candidate = {&pinned[first], past - first, start, bytes, pinned_bytes};
        if (bytes >= needed && is_easier_to_clear(&candidate, best)) {
            *best = candidate;
        }
        pinned_bytes -= pinned[first].span;
        start = (uint64_t)pinned[first].offset + pinned[first].span;
    }
}

static void find_splitters(postmortem *report, simulation *sim, const sim_block *pinned,
                           size_t count)
{
    const results *run = sim_results(sim);
    stretch best = {0};
    for (size_t first = 0, past = 0; first < count; first = past) {
        const zone_stats *pool = &run->pools[pinned[first].pool].last;
        while (past < count && pinned[past].pool == pinned[first].pool) {
            past++;
        }
        const uint64_t start =
            pool->control_bytes < pinned[first].offset ? pool->control_bytes : pinned[first].offset;
        find_stretch(&pinned[first], past - first, start, pool->size,
                     run->failure.size + HEADER_ALLOWANCE, &best);
    }
    report->gap_offset = best.offset;
    report->gap_bytes = best.bytes;
    report->splitter_count = best.count;
    for (size_t i = 0; i < best.count; i++) {
        report->gap_pool = best.first[i].pool;
        keep(&report->splitters, sim, &best.first[i]);
    }
}

static int falling(uint64_t left, uint64_t right)
{
    return (left < right) - (left > right);
}

static int largest_block_first(const void *a, const void *b)
{
    return falling(((const sim_block *)a)->size, ((const sim_block *)b)->size);
}

static int largest_site_first(const void *a, const void *b)
{
    return falling(((const site_total *)a)->bytes, ((const site_total *)b)->bytes);
}

static void find_holders(postmortem *report, simulation *sim, sim_block *pinned, size_t count)
{
    ARRAY_OF(site_total) sites = {0};
    ARRAY_EXTEND(&sites, 1);
    qsort(pinned, count, sizeof *pinned, largest_block_first);
    for (const sim_block *block = pinned; block < pinned + count; block++) {
        ARRAY_EXTEND(&sites, (size_t)block->site + 1);
        site_total *total = &sites.items[block->site];
        *total = (site_total){block->site, total->bytes + block->size, total->blocks + 1};
        if (block->name != 0) {
            keep(&report->lumps, sim, block);
        }
    }
    qsort(sites.items, sites.count, sizeof(site_total), largest_site_first);
    for (size_t i = 0; i < sites.count && i < HOLDERS_KEPT && sites.items[i].bytes > 0; i++) {
        report->sites.items[report->sites.count++] =
            (holder){.site = copy_text(sim_name(sim, sites.items[i].site)),
                     .name = copy_text(""),
                     .bytes = sites.items[i].bytes,
                     .blocks = sites.items[i].blocks};
    }
    free(sites.items);
}

static void measure_shortfall(postmortem *report, const results *run)
{
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        const zone_stats *stats = &run->pools[pool].last;
        report->unpinned_bytes += stats->free_bytes + stats->cached_bytes;
        raise_to(&report->largest_possible, stats->largest_possible);
    }
    const uint64_t size = run->failure.size;
    const bool is_full = run->failure.cause == ZONE_FULL && size > report->unpinned_bytes;
    const uint64_t available = is_full ? report->unpinned_bytes : report->largest_possible;
    report->shortfall = size > available ? size - available : 0;
}

static void examine(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    (void)tail;
    postmortem *report = context;
    if (!failed) {
        return;
    }
    size_t count;
    const sim_block *blocks = sim_blocks(sim, &count);
    sim_block *pinned = allocate(count + 1, sizeof *pinned);
    size_t pinned_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (class_of_tag(blocks[i].tag) != CLASS_CACHE) {
            pinned[pinned_count++] = blocks[i];
        }
    }
    measure_shortfall(report, sim_results(sim));
    if (sim_results(sim)->failure.cause == ZONE_FRAGMENTED && report->shortfall > 0) {
        find_splitters(report, sim, pinned, pinned_count);
    }
    find_holders(report, sim, pinned, pinned_count);
    free(pinned);
}

sim_observer postmortem_observer(postmortem *report)
{
    return (sim_observer){.context = report, .on_end = examine};
}

void postmortem_free(postmortem *report)
{
    const holder_list *const lists[] = {&report->splitters, &report->sites, &report->lumps};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            free(lists[list]->items[i].site);
            free(lists[list]->items[i].name);
        }
    }
}
