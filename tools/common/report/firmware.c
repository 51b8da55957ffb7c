/* What lies outside the zone, and how each RAM is used. */
#include "common/results/firmware.h"

#include "common/report/report.h"
#include "common/report/table.h"

static const char *const region_keys[REGIONS] = {"code_bytes", "constant_bytes", "static_bytes",
                                                 "malloc_bytes", "stack_bytes"};

static bool is_known(const outside_use *outside, region part)
{
    return outside->recorded || (outside->from_file && part <= REGION_DATA);
}

/* The first RAM that holds a part of the firmware, but whose size is unknown; or NULL. */
static const board_pool *unchecked_ram(const results *run)
{
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        if (run->board.pools[pool].ram.value == 0 &&
            firmware_beside_pool(&run->board, &run->outside, pool) > 0) {
            return &run->board.pools[pool];
        }
    }
    return NULL;
}

printable_text report_coverage(const results *run)
{
    const outside_use *outside = &run->outside;
    const bool has_table = firmware_is_known(&run->board, outside);
    const board_pool *unchecked = has_table ? unchecked_ram(run) : NULL;
    printable_text text = {""};
    if (has_table && unchecked == NULL) {
        append_text(&text, "This covers the %s.",
                    outside->recorded ? "whole firmware" : "zone, code and static data");
    } else if (has_table) {
        append_text(&text,
                    "This covers the zone alone, as RAM '%s' has no size: --set %s.ram=SIZE.",
                    unchecked->name, unchecked->name);
    } else {
        append_text(&text, "This covers the zone alone.");
    }
    if (!outside->recorded) {
        append_text(&text, " The trace lacks %sthe C heap and the stack.",
                    outside->from_file ? "" : "static data, ");
    } else {
        append_text(&text, " Outside the zone: %s of static data, ",
                    format_memory(outside->asked[REGION_DATA].peak).text);
        if (report_has_heap(run)) {
            append_text(&text, "%s of C heap, ",
                        format_memory(outside->asked[REGION_HEAP].peak).text);
        }
        append_text(&text, "%s of stack.", format_memory(outside->asked[REGION_STACK].peak).text);
    }
    return printable(text.text);
}

uint64_t report_bytes_in(const results *run, size_t memory, region part)
{
    return part == REGION_HEAP && run->run.malloc_in_zone ? 0
                                                          : run->outside.taken[memory][part].peak;
}

static void add_regions(table *grid, const results *run, size_t memory)
{
    for (region part = 0; part < REGIONS; part++) {
        const uint64_t bytes = report_bytes_in(run, memory, part);
        if (!is_known(&run->outside, part) && board_home(&run->board, part) == memory) {
            table_cell(grid, "unknown");
        } else {
            table_cell(grid, "%s", bytes == 0 ? "-" : format_memory(bytes).text);
        }
    }
}

static void add_ram(table *grid, const results *run, size_t index)
{
    const board_pool *pool = &run->board.pools[index];
    const int64_t left = firmware_left(&run->board, &run->outside, index);
    table_cell(grid, "%s", pool->name);
    table_cell(grid, "%s",
               pool->ram.value > 0 ? format_memory((uint64_t)pool->ram.value).text : "unknown");
    table_cell(grid, "%s",
               pool->system.value > 0 ? format_memory((uint64_t)pool->system.value).text : "-");
    add_regions(grid, run, index);
    table_cell(grid, "%s", format_memory(pool->size).text);
    if (pool->ram.value > 0) {
        table_cell(grid, "%s%s", left < 0 ? "-" : "", format_memory((uint64_t)llabs(left)).text);
    } else {
        table_cell(grid, "unknown");
    }
}

static bool holds_any(const results *run, size_t memory)
{
    bool any = false;
    for (region part = 0; part < REGIONS; part++) {
        any |= report_bytes_in(run, memory, part) > 0;
    }
    return any;
}

static void print_sources(FILE *out, const results *run)
{
    const symbol_match *match = &run->symbols;
    if (run->run.elf == NULL) {
        fputs("The host's sizes stand in, without the C library and any SDK; --elf FILE takes the "
              "firmware's.\n",
              out);
        return;
    }
    fprintf(out, "Code, constants and static data are those of %s", printable(run->run.elf).text);
    if (match->recorded > 0) {
        fprintf(out, ", which has %s of the %s recorded", format_count(match->found).text,
                format_number_of(match->recorded, "symbol").text);
    }
    fputs(".\n", out);
    if (match->found < match->recorded / 2) {
        fputs("Most are missing, so it may be another program's, or be linked with -flto.\n", out);
    }
    if (match->pools != NULL) {
        fprintf(out, "Taken for the zone's pools: %s.\n", printable(match->pools).text);
    }
    if (match->largest_unrecorded != NULL) {
        fprintf(out,
                "Not in the trace: %s of static data, of which %s has %s. Give any pool to "
                "--leave-out.\n",
                format_memory(match->unrecorded_bytes).text,
                printable(match->largest_unrecorded).text,
                format_memory(match->largest_unrecorded_bytes).text);
    }
}

void report_rams(prose *out, const results *run)
{
    if (!firmware_is_known(&run->board, &run->outside)) {
        return;
    }
    table grid = {.layout = "lrrrrrrrrr"};
    table_titles(&grid, "RAM|size|system|code|constants|static data|C heap|stack|zone|left");
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        add_ram(&grid, run, pool);
    }
    const size_t others[] = {run->board.pool_count, NO_MEMORY};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (holds_any(run, others[i])) {
            table_titles(&grid, others[i] == NO_MEMORY ? "(elsewhere)||" : "(flash)||");
            add_regions(&grid, run, others[i]);
            table_titles(&grid, "|");
        }
    }
    fputc('\n', out->text);
    prose_table(out, &grid, "", 1);
    print_sources(out->text, run);
}

uint64_t report_outside_accesses(const results *run, size_t first_memory)
{
    uint64_t sum = 0;
    for (size_t memory = first_memory; memory < board_memory_count(&run->board); memory++) {
        sum += run->total.memories[memory].outside_accesses;
    }
    return sum;
}

static json_t *outside_json(const results *run)
{
    json_t *out = json_object();
    const bool counted = run->run.has_accesses;
    for (region part = 0; part < REGIONS; part++) {
        json_put(out, region_keys[part], json_count(run->outside.asked[part].peak));
    }
    json_put(out, "accesses", counted ? json_count(report_outside_accesses(run, 0)) : NULL);
    json_put(out, "slow_accesses", counted ? json_count(report_outside_accesses(run, 1)) : NULL);
    return out;
}

static json_t *memory_json(const results *run, size_t memory)
{
    json_t *out = json_object();
    for (region part = 0; part < REGIONS; part++) {
        json_put(out, region_keys[part],
                 is_known(&run->outside, part) ? json_count(run->outside.taken[memory][part].peak)
                                               : NULL);
    }
    return out;
}

static json_t *ram_json(const results *run, size_t index)
{
    const board_pool *pool = &run->board.pools[index];
    const bool is_sized = pool->ram.value > 0;
    json_t *out = json_object();
    json_put(out, "name", json_text(pool->name));
    json_put(out, "size", is_sized ? json_count((uint64_t)pool->ram.value) : NULL);
    json_put(out, "system_bytes", json_count((uint64_t)pool->system.value));
    json_object_update_new(out, memory_json(run, index));
    json_put(out, "zone_bytes", json_count(pool->size));
    json_put(out, "left_bytes",
             is_sized ? json_integer(firmware_left(&run->board, &run->outside, index)) : NULL);
    return out;
}

static json_t *firmware_json(const results *run)
{
    json_t *out = json_object();
    json_t *rams = json_array();
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        json_array_append_new(rams, ram_json(run, pool));
    }
    json_put(out, "fits", json_boolean(results_exit_status(run) == EXIT_FITS));
    json_put(out, "rams", rams);
    json_put(out, "flash",
             board_has_flash(&run->board) ? memory_json(run, run->board.pool_count) : NULL);
    json_put(out, "elf", json_text(run->run.elf));
    json_put(out, "symbols",
             run->run.elf == NULL
                 ? NULL
                 : json_pack("{s:o, s:o, s:o}", "recorded", json_count(run->symbols.recorded),
                             "found", json_count(run->symbols.found), "unrecorded_bytes",
                             json_count(run->symbols.unrecorded_bytes)));
    return out;
}

void report_put_firmware(json_t *out, const results *run)
{
    json_put(out, "outside_zone", run->outside.recorded ? outside_json(run) : NULL);
    json_put(out, "firmware",
             firmware_is_known(&run->board, &run->outside) ? firmware_json(run) : NULL);
}
