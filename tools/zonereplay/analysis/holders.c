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

const char *group_name(const object_result *object, grouping by)
{
    const char *site = *object->site != '\0' ? object->site : "unknown site";
    const bool has_name = *object->name != '\0';
    if ((object->part == REGION_ZONE) == (by == BY_SYMBOL) ||
        (by == BY_LUMP && !has_name && !object->cached)) {
        return NULL;
    }
    return by != BY_SITE && has_name ? object->name : site;
}

static int by_group_name(const void *a, const void *b)
{
    const object_group *left = a;
    const object_group *right = b;
    const int order = strcmp(left->name, right->name);
    return order != 0 ? order : COMPARE(left->sum.part, right->sum.part);
}

static void add_group(void *total, const void *added)
{
    object_result *sum = &((object_group *)total)->sum;
    const object_result *part = &((const object_group *)added)->sum;
    raise_to(&sum->size, part->size);
    sum->allocations += part->allocations;
    sum->loads += part->loads;
    sum->reloads += part->reloads;
    sum->rebuilds += part->rebuilds;
    sum->moves += part->moves;
    sum->peak_pinned_bytes += part->peak_pinned_bytes;
    sum->bytes_at_peak += part->bytes_at_peak;
    sum->slow_accesses += part->slow_accesses;
    sum->line_fills += part->line_fills;
    stall_add(&sum->stall, &part->stall);
}

group_list objects_grouped(const results *run, grouping by)
{
    group_list groups = {0};
    for (size_t i = 0; i < run->objects.count; i++) {
        const char *name = group_name(&run->objects.items[i], by);
        if (name != NULL) {
            ARRAY_PUSH(&groups, (object_group){name, run->objects.items[i]});
        }
    }
    MERGE_ROWS(&groups, by_group_name, add_group);
    return groups;
}
