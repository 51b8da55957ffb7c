#include "zonereplay/analysis/origins.h"

#include <string.h>

#include "zonereplay/sim/site.h"

static origin origin_of(const object_result *row, bool by_function)
{
    const bool is_static = row->part != REGION_ZONE && row->part != REGION_HEAP;
    const site_part function = site_function(row->site);
    const char *site =
        by_function && *function.text != '\0' ? g_intern_string(function.text) : row->site;
    return (origin){.name = is_static ? row->name : site,
                    .file = is_static ? row->site : g_intern_string(site_file(row->site).text),
                    .part = row->part,
                    .is_of_level = row->is_of_level,
                    .has_cached = row->cached,
                    .bytes = row->part != REGION_ZONE ? row->peak_pinned_bytes : row->bytes_at_peak,
                    .own_peak = row->peak_pinned_bytes,
                    .largest = row->size,
                    .pinned_frames = row->pinned_frames,
                    .was_read = row->was_read,
                    .begins_late = row->begins_late,
                    .has_usage = row->has_usage,
                    .usage = row->usage,
                    .used_bytes = row->used_bytes};
}

static int by_name(const void *a, const void *b)
{
    const origin *left = a;
    const origin *right = b;
    return left->part != right->part ? COMPARE(left->part, right->part)
                                     : strcmp(left->name, right->name);
}

static int most_bytes_first(const void *a, const void *b)
{
    const uint64_t left = ((const origin *)a)->bytes;
    const uint64_t right = ((const origin *)b)->bytes;
    return left != right ? COMPARE(right, left) : by_name(a, b);
}

static void add_origin(origin *sum, const origin *part)
{
    sum->is_of_level |= part->is_of_level;
    sum->has_cached |= part->has_cached;
    sum->bytes += part->bytes;
    sum->own_peak += part->own_peak;
    raise_to(&sum->largest, part->largest);
    raise_to(&sum->pinned_frames, part->pinned_frames);
    sum->was_read |= part->was_read;
    sum->begins_late |= part->begins_late;
    sum->has_usage &= part->has_usage;
    sum->usage |= part->usage;
    raise_to(&sum->used_bytes, part->used_bytes);
}

static origin_list origins_by_name(const results *run, bool by_function)
{
    origin_list all = {0};
    size_t kept = 0;
    for (size_t i = 0; i < run->objects.count; i++) {
        origin next = origin_of(&run->objects.items[i], by_function);
        next.name = next.part == REGION_STACK ? "" : next.name;
        ARRAY_PUSH(&all, next);
    }
    ARRAY_SORT(&all, by_name);
    for (size_t i = 0; i < all.count; i++) {
        if (kept > 0 && by_name(&all.items[kept - 1], &all.items[i]) == 0) {
            add_origin(&all.items[kept - 1], &all.items[i]);
        } else {
            all.items[kept++] = all.items[i];
        }
    }
    all.count = kept;
    return all;
}

origin_list origins_of(const results *run, bool by_function)
{
    origin_list all = origins_by_name(run, by_function);
    ARRAY_SORT(&all, most_bytes_first);
    return all;
}

static uint64_t extent_of(const origin_change *change)
{
    return MAX(change->before, change->after) - MIN(change->before, change->after);
}

static int largest_change_first(const void *a, const void *b)
{
    const origin_change *left = a;
    const origin_change *right = b;
    return extent_of(left) != extent_of(right) ? COMPARE(extent_of(right), extent_of(left))
           : left->part != right->part         ? COMPARE(left->part, right->part)
                                               : strcmp(left->name, right->name);
}

change_list changes_between(const results *before, const results *after)
{
    const origin_list old = origins_by_name(before, true);
    const origin_list new = origins_by_name(after, true);
    const bool both_know_outside = before->outside.recorded && after->outside.recorded;
    change_list changes = {0};
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        const int order = i == old.count   ? 1
                          : j == new.count ? -1
                                           : by_name(&old.items[i], &new.items[j]);
        const origin *either = order <= 0 ? &old.items[i] : &new.items[j];
        origin_change change = {either->name, either->part, 0, 0};
        change.before = order <= 0 ? old.items[i++].bytes : 0;
        change.after = order >= 0 ? new.items[j++].bytes : 0;
        if (change.before != change.after && (change.part == REGION_ZONE || both_know_outside)) {
            ARRAY_PUSH(&changes, change);
        }
    }
    ARRAY_SORT(&changes, largest_change_first);
    free(old.items);
    free(new.items);
    return changes;
}

const char *origin_part_text(region part)
{
    static const char *const texts[REGION_ZONE + 1] = {"code",   "constant", "static",
                                                       "malloc", "stack",    "zone"};
    return texts[part];
}

const char *origin_label(const char *name, region part)
{
    return *name != '\0' ? name : part == REGION_ZONE || part == REGION_HEAP ? "unknown site" : "";
}
