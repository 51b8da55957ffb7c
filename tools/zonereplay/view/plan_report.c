#include "common/report/table.h"
#include "common/results/estimate.h"
#include "common/support/paths.h"
#include "zonereplay/view/reports.h"

enum { OBJECTS_SHOWN = 6, LEAST_SHARED = 1024 };

static const double least_ratio = 1.05;

static const char *const layout_titles[LAYOUT_KINDS] = {
    "everything in slow RAM", "static data first in fast RAM", "the plan"};

static void add_layout_row(table *grid, const ram_plan *found, layout_kind kind, size_t scope)
{
    const layout *it = &found->layouts[kind];
    const results *run = it->runs != NULL ? &it->runs[scope] : NULL;
    frame_estimate frame;
    table_cell(grid, "%s", layout_titles[kind]);
    table_cell(grid, "%s", run != NULL ? report_pool_list(&run->board).text : "");
    if (run == NULL || !all_fits(run)) {
        table_titles(grid, "does not fit||");
        return;
    }
    table_cell(grid, "%s", format_stall(&run->stall).text);
    table_cell(grid, "%s", format_count(run->total.loads).text);
    if (estimate_frame(run, &frame)) {
        table_cell(grid, "%.1f", 1 / frame.low);
    } else {
        table_cell(grid, "unknown");
    }
}

static void print_layouts(const ram_plan *found)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    const layout *plain = NULL;
    for (size_t scope = 0; scope < found->scope_count; scope++) {
        table grid = {.layout = "llrrr"};
        table_cell(&grid, "%s",
                   found->scope_count > 1 ? path_base_name(best->runs[scope].run.source)
                                          : "Layout");
        table_titles(&grid, "pools|stall|loads|frames a second");
        for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
            add_layout_row(&grid, found, kind, scope);
        }
        putchar('\n');
        table_print(&grid, stdout, "");
    }
    for (const layout *it = found->layouts; it < best; it++) {
        plain = layout_fits(it) && (plain == NULL || it->stall < plain->stall) ? it : plain;
    }
    if (plain != NULL && best->stall > 0 && plain->stall >= least_ratio * best->stall) {
        printf("The better plain layout stalls %.1f times as long as the plan.\n",
               plain->stall / best->stall);
    }
}

static int largest_first(const void *a, const void *b)
{
    const movable *left = a;
    const movable *right = b;
    return COMPARE(right->size, left->size);
}

static void print_contents(const ram_plan *found, size_t pool)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    ARRAY_OF(movable) held = {0};
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        if (best->memories[i] == pool) {
            ARRAY_PUSH(&held, found->parts.movables.items[i]);
        }
    }
    ARRAY_SORT(&held, largest_first);
    printable_text list = {""};
    for (size_t i = 0; i < held.count && i < OBJECTS_SHOWN; i++) {
        append_text(&list, "%s%s", i > 0 ? ", " : "", held.items[i].name);
    }
    if (held.count > OBJECTS_SHOWN) {
        append_text(&list, " and %zu smaller", held.count - OBJECTS_SHOWN);
    }
    if (held.count > 0) {
        printf("In '%s': %s.\n", printable(found->base.board.pools[pool].name).text,
               printable(list.text).text);
    }
    free(held.items);
}

/* Where the name is worth some stall, as one of its objects may be hot. */
static void print_shared_names(const ram_plan *found)
{
    printable_text list = {""};
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        const movable *item = &found->parts.movables.items[i];
        if (item->shares_name && item->density > 0 && item->size >= LEAST_SHARED) {
            append_text(&list, "%s%s", *list.text != '\0' ? ", " : "", item->name);
        }
    }
    if (*list.text != '\0') {
        printf("Objects of one name move together. To plan them apart, rename one of each: %s.\n",
               printable(list.text).text);
    }
}

static void print_margins(const stock *parts)
{
    printf("With their margins, the stack gets %s", format_memory(parts->stack_bytes).text);
    if (parts->heap_bytes > 0) {
        printf(" and the C heap %s", format_memory(parts->heap_bytes).text);
    }
    puts(".");
}

/* The first run that fails, or else the first. */
static const results *telling_run(const ram_plan *found)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    size_t scope = 0;
    while (best->failures > 0 && all_fits(&best->runs[scope])) {
        scope++;
    }
    return &best->runs[scope];
}

static void print_lack(const ram_plan *found)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    if (best->runs == NULL) {
        puts("No plan fits what lies outside the zone.");
        for (size_t pool = 0; pool < found->base.board.pool_count; pool++) {
            if (best->lacks[pool] > 0) {
                printf("In the nearest, RAM '%s' is %s too small.\n",
                       printable(found->base.board.pools[pool].name).text,
                       format_memory(best->lacks[pool]).text);
            }
        }
    } else {
        const results *run = telling_run(found);
        printf("No plan fits %s. The nearest leaves the zone pools of %s:\n",
               printable(run->run.source).text, report_pool_list(&run->board).text);
        printf("%s\n", report_verdict(run).text);
        report_rams(&(prose){.text = stdout}, run);
    }
    print_margins(&found->parts);
    puts("Nothing was written. 'zonereplay explain' says what to cut, and plan takes the same "
         "options.");
}

static void print_option(const char *option, printable_text value)
{
    g_autofree char *word = command_word(value.text);
    printf(" %s %s", option, word);
}

/* A name that only the old firmware has, such as a pool's array, is gone from the planned one. */
static void print_variant(const sim_variant *variant)
{
    sim_variant kept = {variant->mapped, variant->malloc_in_zone, .image = NULL};
    for (size_t i = 0; i < variant->supposed.count; i++) {
        const supposition *item = &variant->supposed.items[i];
        const image_symbol *symbol =
            variant->image != NULL ? image_find(variant->image, item->name) : NULL;
        if (symbol == NULL || *symbol->file != '\0') {
            ARRAY_PUSH(&kept.supposed, *item);
        }
    }
    json_t *arguments = variant_arguments(&kept, &(sim_variant){0});
    print_arguments(stdout, arguments);
    json_decref(arguments);
    free(kept.supposed.items);
}

static void print_check(const ram_plan *found, const char *folder)
{
    const board *target = &found->layouts[LAYOUT_PLANNED].config.board;
    const size_t heap = board_home(target, REGION_HEAP);
    fputs("Once the firmware links, replay it with --elf and:\n ", stdout);
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        print_option("--set",
                     printable_format("%s.size=%s", pool->name, format_size(pool->size).text));
    }
    if (heap != board_home(&found->base.board, REGION_HEAP)) {
        print_option("--set", printable_format("%s.holds=heap", target->pools[heap].name));
    }
    print_variant(&found->base.variant);
    if (found->hints.table.count > 0) {
        print_option("--hints", printable_format("%s/%s", folder, plan_file_name(PLAN_HINTS)));
    }
    putchar('\n');
}

void plan_print(const ram_plan *found, const char *folder)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    if (!layout_fits(best)) {
        print_lack(found);
        return;
    }
    for (size_t scope = 0; scope < found->scope_count; scope++) {
        run_description run = best->runs[scope].run;
        run.supposed = found->base.variant.supposed;
        report_source(stdout, &run);
    }
    report_allocator(stdout, &best->runs->run);
    print_layouts(found);
    report_rams(&(prose){.text = stdout}, best->runs);
    putchar('\n');
    for (size_t pool = 0; pool < found->base.board.pool_count; pool++) {
        print_contents(found, pool);
    }
    print_shared_names(found);
    print_margins(&found->parts);
    printf("The zone has %s%s.\n\n", format_number_of(found->hints.table.count, "hint").text,
           found->parts.malloc_in_zone ? ", and must serve the program's malloc()" : "");
    report_assumptions(stdout, best->runs);
    printf("Wrote in %s:", printable(folder).text);
    for (plan_file file = 0; file < plan_file_count(&found->base.board); file++) {
        printf(" %s", plan_file_name(file));
    }
    putchar('\n');
    print_check(found, folder);
}

static json_t *layout_json(const ram_plan *found, layout_kind kind)
{
    const layout *it = &found->layouts[kind];
    json_t *runs = json_array();
    for (size_t scope = 0; it->runs != NULL && scope < found->scope_count; scope++) {
        results run = it->runs[scope];
        run.run.supposed = found->base.variant.supposed;
        json_array_append_new(runs, report_json(&run));
    }
    json_t *out = json_pack("{s:b}", "fits", layout_fits(it));
    json_put(out, "stall_seconds", layout_fits(it) ? json_real(it->stall) : NULL);
    json_put(out, "runs", runs);
    return out;
}

json_t *plan_json(const ram_plan *found)
{
    const layout *best = &found->layouts[LAYOUT_PLANNED];
    json_t *out = layout_json(found, LAYOUT_PLANNED);
    json_t *objects = json_array();
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        const movable *item = &found->parts.movables.items[i];
        const char *memory = board_memory(&found->base.board, best->memories[i])->name;
        if (item->part == REGION_HEAP) {
            json_put(out, "heap_ram", json_text(memory));
        } else {
            json_array_append_new(
                objects, json_pack("{s:o, s:o, s:o}", "name", json_text(item->name), "size",
                                   json_count(item->size), "memory", json_text(memory)));
        }
    }
    json_put(out, "heap_bytes", json_count(found->parts.heap_bytes));
    json_put(out, "stack_bytes", json_count(found->parts.stack_bytes));
    json_put(out, "hint_count", json_count(found->hints.table.count));
    json_put(out, "objects", objects);
    json_put(out, "all_slow", layout_json(found, LAYOUT_ALL_SLOW));
    json_put(out, "statics_first", layout_json(found, LAYOUT_STATICS_FIRST));
    return out;
}
