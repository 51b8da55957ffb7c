#include "zonereplay/analysis/postmortem.h"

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

static bool may_use(const results *run, size_t pool)
{
    return (run->failure.barred_pools >> pool & 1) == 0;
}

static holder holder_of(const sim_block *block)
{
    return (holder){block->site, block->name, block->size, .blocks = 1, .offset = block->offset};
}

static void keep(named_holders *list, const simulation *sim, holder kept)
{
    if (list->count < HOLDERS_KEPT) {
        list->sites[list->count] = sim_name(sim, kept.site);
        list->names[list->count] = sim_name(sim, kept.name);
        list->items[list->count++] = kept;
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
        const uint64_t start = MIN(pool->control_bytes, pinned[first].offset);
        if (may_use(run, pinned[first].pool)) {
            find_stretch(&pinned[first], past - first, start, pool->size,
                         run->failure.size + HEADER_ALLOWANCE, &best);
        }
    }
    report->gap_offset = best.offset;
    report->gap_bytes = best.bytes;
    report->splitter_count = best.count;
    for (size_t i = 0; i < best.count; i++) {
        report->gap_pool = best.first[i].pool;
        keep(&report->splitters, sim, holder_of(&best.first[i]));
    }
}

static void find_holders(postmortem *report, simulation *sim, const sim_block *pinned, size_t count)
{
    holder_list blocks = {0};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(&blocks, holder_of(&pinned[i]));
    }
    ARRAY_SORT(&blocks, largest_holder_first);
    for (size_t i = 0; i < count; i++) {
        if (blocks.items[i].name != 0) {
            keep(&report->lumps, sim, blocks.items[i]);
        }
    }
    const holder_list sites = holders_by_site(&blocks);
    for (size_t i = 0; i < sites.count && sites.items[i].bytes > 0; i++) {
        keep(&report->sites, sim, sites.items[i]);
    }
    free(sites.items);
    free(blocks.items);
}

static void measure_shortfall(postmortem *report, const results *run)
{
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        const zone_stats *stats = &run->pools[pool].last;
        if (may_use(run, pool)) {
            report->unpinned_bytes += stats->free_bytes + stats->cached_bytes;
            raise_to(&report->largest_possible, stats->largest_possible);
        }
    }
    const uint64_t size = run->failure.size;
    const bool is_full = run->failure.cause == ZONE_FULL && size > report->unpinned_bytes;
    const uint64_t available = is_full ? report->unpinned_bytes : report->largest_possible;
    report->shortfall = size > available ? size - available : 0;
}

void postmortem_examine(postmortem *report, simulation *sim)
{
    size_t count;
    const sim_block *blocks = sim_blocks(sim, &count);
    g_autofree sim_block *pinned = allocate(count + 1, sizeof *pinned);
    size_t pinned_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_pinned(blocks[i].tag)) {
            pinned[pinned_count++] = blocks[i];
        }
    }
    measure_shortfall(report, sim_results(sim));
    if (sim_results(sim)->failure.cause == ZONE_FRAGMENTED && report->shortfall > 0) {
        find_splitters(report, sim, pinned, pinned_count);
    }
    find_holders(report, sim, pinned, pinned_count);
}

static void examine(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    (void)tail;
    if (failed) {
        postmortem_examine(context, sim);
    }
}

sim_observer postmortem_observer(postmortem *report)
{
    return (sim_observer){.context = report, .on_end = examine};
}
