#include "zonereplay/page/object_tables.h"

#include "common/report/report.h"
#include "zonereplay/analysis/holders.h"
#include "zonereplay/analysis/origins.h"
#include "zonereplay/page/columns.h"

typedef enum column {
    COLUMN_NAME,
    COLUMN_SITE,
    COLUMN_PART,
    COLUMN_SIZE,
    COLUMN_BYTES,
    COLUMN_BLOCKS,
    COLUMN_PINNED,
    COLUMN_LOADS,
    COLUMN_REREADS,
    COLUMN_REBUILDS,
    COLUMN_MOVES,
    COLUMN_SLOW,
    COLUMN_STALL,
    COLUMN_END
} column;

typedef struct table_spec {
    const char *key;
    const char *title;
    const char *name_title;
    column columns[COLUMN_END];
} table_spec;

static const table_spec specs[GROUPINGS] = {
    {"sites",
     "Call sites",
     "Call site",
     {COLUMN_NAME, COLUMN_BLOCKS, COLUMN_SIZE, COLUMN_PINNED, COLUMN_REREADS, COLUMN_REBUILDS,
      COLUMN_MOVES, COLUMN_SLOW, COLUMN_STALL, COLUMN_END}},
    {"lumps",
     "Lumps",
     "Lump",
     {COLUMN_NAME, COLUMN_SIZE, COLUMN_PINNED, COLUMN_LOADS, COLUMN_REREADS, COLUMN_REBUILDS,
      COLUMN_MOVES, COLUMN_SLOW, COLUMN_STALL, COLUMN_END}},
    {"symbols",
     "Symbols",
     "Outside the zone",
     {COLUMN_NAME, COLUMN_SITE, COLUMN_PART, COLUMN_BYTES, COLUMN_SLOW, COLUMN_STALL, COLUMN_END}}};

const char *slow_count_title(const results *run)
{
    return report_uses_cache(run) ? "Line fills" : "Slow accesses";
}

static json_t *heading_of(const results *run, const table_spec *spec, column which)
{
    static const char *const titles[COLUMN_END] = {
        NULL,    "File",    "Kind",     "Largest", "Bytes", "Blocks", "Pinned at the peak",
        "Loads", "Rereads", "Rebuilds", "Moves",   NULL,    "Stall"};
    return json_pack("{ss ss}", "title",
                     which == COLUMN_NAME   ? spec->name_title
                     : which == COLUMN_SLOW ? slow_count_title(run)
                                            : titles[which],
                     "unit",
                     which <= COLUMN_PART    ? "text"
                     : which == COLUMN_STALL ? "microseconds"
                                             : "count");
}

/* Null stands for unknown. */
static json_t *cell_of(const results *run, const object_group *group, column which)
{
    const object_result *sum = &group->sum;
    const uint64_t counts[COLUMN_END] = {
        [COLUMN_SIZE] = sum->size,
        [COLUMN_BYTES] = sum->peak_pinned_bytes,
        [COLUMN_BLOCKS] = sum->allocations,
        [COLUMN_PINNED] = sum->bytes_at_peak,
        [COLUMN_LOADS] = sum->loads,
        [COLUMN_REREADS] = sum->reloads,
        [COLUMN_REBUILDS] = sum->rebuilds,
        [COLUMN_MOVES] = sum->moves,
        [COLUMN_SLOW] = report_uses_cache(run) ? (uint64_t)sum->line_fills : sum->slow_accesses,
        [COLUMN_STALL] = (uint64_t)in_microseconds(fmax(stall_total(&sum->stall), 0))};
    switch (which) {
    case COLUMN_NAME:
        return json_text(group->name);
    case COLUMN_SITE:
        return json_text(sum->part == REGION_HEAP ? "" : sum->site);
    case COLUMN_PART:
        return json_sprintf("%s%s", origin_part_text(sum->part), sum->mapped ? ", in flash" : "");
    default:
        return which < COLUMN_SLOW || run->run.has_accesses ? json_count(counts[which])
                                                            : json_null();
    }
}

/* Stall says little of a run that fails, or has no access counts. */
static bool ranks_rows(const results *run, column which)
{
    return run->fits && run->run.has_accesses ? which == COLUMN_STALL
                                              : which == COLUMN_PINNED || which == COLUMN_BYTES;
}

static json_t *table_of(const results *run, grouping by)
{
    const table_spec *spec = &specs[by];
    const group_list groups = objects_grouped(run, by);
    json_t *headings = json_array();
    json_t *rows = json_array();
    size_t ranking = 0;
    for (const column *which = spec->columns; *which != COLUMN_END; which++) {
        ranking = ranks_rows(run, *which) ? json_array_size(headings) : ranking;
        json_array_append_new(headings, heading_of(run, spec, *which));
    }
    for (size_t i = 0; i < groups.count; i++) {
        json_t *row = json_array();
        for (const column *which = spec->columns; *which != COLUMN_END; which++) {
            json_array_append_new(row, cell_of(run, &groups.items[i], *which));
        }
        json_array_append_new(rows, row);
    }
    free(groups.items);
    return json_pack("{ss sb so so so}", "title", spec->title, "hasBlocks", by != BY_SYMBOL,
                     "columns", headings, "ranking", json_count(ranking), "rows", rows);
}

json_t *object_tables(const results *run)
{
    json_t *tables = json_object();
    for (grouping by = 0; by < GROUPINGS; by++) {
        json_put(tables, specs[by].key, table_of(run, by));
    }
    return tables;
}

json_t *object_names(const results *run)
{
    json_t *list = json_array();
    for (size_t i = 0; i < run->objects.count; i++) {
        const object_result *row = &run->objects.items[i];
        json_t *names = json_object();
        json_put(names, "label", json_text(report_origin(row->site, row->name).text));
        for (grouping by = 0; by < GROUPINGS; by++) {
            const char *name = group_name(row, by);
            if (name != NULL) {
                json_put(names, specs[by].key, json_text(name));
            }
        }
        json_array_append_new(list, names);
    }
    return list;
}
