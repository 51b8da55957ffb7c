#include "common/report/table.h"
#include "zonereplay/view/reports.h"

static bool is_listed(const level_result *level)
{
    return *level->name != '\0' && level->peak_pinned_bytes > 0;
}

static void add_row(table *grid, const fit_outcome *fit, const char *name, uint64_t floor,
                    uint64_t min_bytes)
{
    const uint64_t total = pool_bytes(&fit->target) + min_bytes;
    table_cell(grid, "%s", name);
    table_cell(grid, "%s", format_memory(floor).text);
    table_cell(grid, "%s", min_bytes == FIT_NEVER ? "none" : format_size(min_bytes).text);
    if (min_bytes == FIT_NEVER || floor == 0) {
        table_cell(grid, "-");
    } else {
        table_cell(grid, "%.3f", (double)total / (double)floor);
    }
}

static void print_answer(const fit_outcome *fit)
{
    const fit_answer *answer = &fit->answer;
    board sized = fit->floor.board;
    if (answer->min_bytes == FIT_NEVER) {
        printf("No size fits, up to %s. 'zonereplay explain' on any budget says why.\n",
               format_size(answer->largest_tried).text);
        return;
    }
    if (answer->min_bytes == 0 && sized.pool_count == 1) {
        puts("Fits in any pool, as nothing is allocated.");
        return;
    }
    if (answer->min_bytes == 0) {
        sized.pool_count--;
    }
    printf("%s --pools %s%s\n",
           fit->run.gaps & GAPS_THAT_HIDE_BLOCKS ? "The log lacks blocks; those that it has need"
           : fit->run.incomplete ? "The recording was cut short; what there is of it needs"
           : fit->run.gaps != 0  ? "As far as the log shows, it fits from"
                                 : "Fits from",
           report_pool_list(&sized).text, answer->min_bytes == 0 ? ", without the last pool" : "");
}

void fit_print(const fit_outcome *fit)
{
    const fit_answer *answer = &fit->answer;
    const results *floor = &fit->floor;
    board fixed = fit->target;
    fixed.pool_count--;
    report_source(stdout, &fit->run);
    report_label(stdout, "Pools");
    printf("%s%s?\n", report_pool_list(&fixed).text, fixed.pool_count > 0 ? "," : "");
    report_allocator(stdout, &fit->run);
    report_refusals(stdout, floor);
    putchar('\n');
    print_answer(fit);
    report_board_warnings(stdout, &floor->board);
    const printable_text overflows = report_overflows(&floor->board, &floor->outside);
    if (*overflows.text != '\0') {
        printf("The firmware does not fit with those pools: %s.\n", overflows.text);
    }
    puts(report_coverage(floor).text);
    printf("The floor is %s bytes, the peak of pinned payload%s.\n",
           format_count(floor->peak_pinned_bytes).text, report_floor_remark(&floor->run));
    report_rams(&(prose){.text = stdout}, floor);
    putchar('\n');

    table grid = {.layout = "lrrr"};
    table_cell(&grid, "%s", fit->run.malloc_only ? "" : "Map");
    table_titles(&grid, fixed.pool_count > 0 ? "floor|last pool from|all pools / floor"
                                             : "floor|fits from|size / floor");
    for (size_t i = 0; i < floor->levels.count; i++) {
        const level_result *level = &floor->levels.items[i];
        if (is_listed(level)) {
            add_row(&grid, fit, level->name, level->peak_pinned_bytes, answer->level_min_bytes[i]);
        }
    }
    add_row(&grid, fit, "Overall", floor->peak_pinned_bytes, answer->min_bytes);
    table_print(&grid, stdout, "");
    if (answer->min_bytes != FIT_NEVER) {
        printf("\nFitting is not monotonic. %zu replays tried every %s up to %s, ", answer->replays,
               format_size(answer->step).text, format_size(answer->every_step_to).text);
        if (answer->odd_sizes > 0) {
            printf("%zu sizes between those, ", answer->odd_sizes);
        }
        printf("and a few sizes up to %s.\n", format_size(answer->largest_tried).text);
    }
}

static void put_sizes(json_t *out, const fit_outcome *fit, uint64_t floor, uint64_t min_bytes)
{
    const bool found = min_bytes != FIT_NEVER;
    json_put(out, "min_bytes", found ? json_count(min_bytes) : NULL);
    json_put(out, "total_bytes", found ? json_count(pool_bytes(&fit->target) + min_bytes) : NULL);
    json_put(out, "peak_pinned_bytes", json_count(floor));
}

json_t *fit_json(const fit_outcome *fit)
{
    const results *floor = &fit->floor;
    json_t *out = report_setup_json(&fit->run, &fit->target);
    json_t *levels = json_array();
    report_put_board_warnings(out, &floor->board);
    json_put(out, "fits", json_boolean(fit->answer.min_bytes != FIT_NEVER && zone_fits(floor)));
    report_put_firmware(out, floor);
    put_sizes(out, fit, floor->peak_pinned_bytes, fit->answer.min_bytes);
    json_put(out, "fixed_bytes", json_count(pool_bytes(&fit->target)));
    json_put(out, "step_bytes", json_count(fit->answer.step));
    json_put(out, "every_step_to_bytes", json_count(fit->answer.every_step_to));
    json_put(out, "largest_tried_bytes", json_count(fit->answer.largest_tried));
    json_put(out, "replays", json_count(fit->answer.replays));
    for (size_t i = 0; i < floor->levels.count; i++) {
        if (is_listed(&floor->levels.items[i])) {
            json_t *level = json_object();
            json_put(level, "name", json_text(floor->levels.items[i].name));
            put_sizes(level, fit, floor->levels.items[i].peak_pinned_bytes,
                      fit->answer.level_min_bytes[i]);
            json_array_append_new(levels, level);
        }
    }
    json_put(out, "levels", levels);
    return out;
}
