#include "zonereplay/analysis/holders.h"

#include <string.h>

/* Sorts an array, and adds each run of rows that compare equal into its first. */
#define MERGE_ROWS(array, order, add)                                                              \
    (ARRAY_SORT(array, order),                                                                     \
     (array)->count =                                                                              \
         merge_neighbours((array)->items, (array)->count, sizeof *(array)->items, order, add))

static size_t merge_neighbours(void *items, size_t count, size_t size, GCompareFunc order,
                               void (*add)(void *sum, const void *part))
{
    char *rows = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && order(rows + (kept - 1) * size, rows + i * size) == 0) {
            add(rows + (kept - 1) * size, rows + i * size);
        } else {
            memmove(rows + kept++ * size, rows + i * size, size);
        }
    }
    return kept;
}

static int by_site(const void *a, const void *b)
{
    return COMPARE(((const holder *)a)->site, ((const holder *)b)->site);
}

static int by_site_and_name(const void *a, const void *b)
{
    return by_site(a, b) != 0 ? by_site(a, b)
                              : COMPARE(((const holder *)a)->name, ((const holder *)b)->name);
}

int largest_holder_first(const void *a, const void *b)
{
    return COMPARE(((const holder *)b)->bytes, ((const holder *)a)->bytes);
}

static void add_holder(void *total, const void *added)
{
    holder *sum = total;
    const holder *part = added;
    sum->bytes += part->bytes;
    sum->blocks += part->blocks;
    sum->part_count += part->part_count;
}

holder_list holders_by_site(holder_list *blocks)
{
    MERGE_ROWS(blocks, by_site_and_name, add_holder);
    holder_list sites = {allocate(blocks->count, sizeof(holder)), blocks->count, blocks->count};
    for (size_t i = 0; i < blocks->count; i++) {
        const holder *part = &blocks->items[i];
        sites.items[i] = (holder){part->site, 0, part->bytes, part->blocks, 0, i, 1};
    }
    MERGE_ROWS(&sites, by_site, add_holder);
    for (const holder *site = sites.items; site < sites.items + sites.count; site++) {
        qsort(blocks->items + site->first_part, site->part_count, sizeof *site,
              largest_holder_first);
    }
    ARRAY_SORT(&sites, largest_holder_first);
    return sites;
}

static int by_site_text(const void *a, const void *b)
{
    return strcmp(((const object_result *)a)->site, ((const object_result *)b)->site);
}

static void add_object(void *total, const void *added)
{
    object_result *sum = total;
    const object_result *part = added;
    raise_to(&sum->size, part->size);
    sum->allocations += part->allocations;
    sum->load_bytes += part->load_bytes;
    sum->slow_accesses += part->slow_accesses;
    sum->line_fills += part->line_fills;
    stall_add(&sum->stall, &part->stall);
}

static int most_stall_first(const void *left, const void *right)
{
    const object_result *a = left;
    const object_result *b = right;
    const double difference = stall_total(&b->stall) - stall_total(&a->stall);
    if (difference != 0) {
        return difference > 0 ? 1 : -1;
    }
    return a->size != b->size ? COMPARE(b->size, a->size) : strcmp(a->name, b->name);
}

object_list cached_objects(const results *run)
{
    object_list cached = {0};
    for (size_t i = 0; i < run->objects.count; i++) {
        if (run->objects.items[i].cached) {
            ARRAY_PUSH(&cached, run->objects.items[i]);
        }
    }
    ARRAY_SORT(&cached, most_stall_first);
    return cached;
}

object_list objects_by_site(const results *run)
{
    const size_t count = run->objects.count;
    object_list sites = {0};
    for (const object_result *row = run->objects.items; row < run->objects.items + count; row++) {
        if (row->part == REGION_ZONE || row->stall.slow_tier > 0) {
            ARRAY_PUSH(&sites, *row);
        }
    }
    MERGE_ROWS(&sites, by_site_text, add_object);
    ARRAY_SORT(&sites, most_stall_first);
    return sites;
}
