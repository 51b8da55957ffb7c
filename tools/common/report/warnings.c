/* What a verdict does not say: where the options have made a board into something that its profile
 * does not describe, and what a trace leaves out. */
#include "common/report/report.h"

bool report_exceeds_ram(const board *target)
{
    bool found = false;
    for (size_t index = 0; index < target->pool_count; index++) {
        found |= pool_exceeds_ram(&target->pools[index]);
    }
    return found;
}

/* The accesses that still cost the range of the cache that the memory has left; NULL if none. */
static const char *accesses_with_range(const board *target, const board_pool *memory)
{
    const unsigned reads = (1U << ACCESS_WRITE_8) - 1;
    const unsigned writes = reads << ACCESS_WRITE_8;
    const unsigned kept = memory->kept_ranges & (memory == &target->flash ? reads : reads | writes);
    return kept == 0        ? NULL
           : kept == reads  ? "reads"
           : kept == writes ? "writes"
                            : "other accesses";
}

static void print_left_cache(FILE *out, const board *target, const board_pool *memory)
{
    const char *ranged = accesses_with_range(target, memory);
    report_label(out, "Note");
    fprintf(out, "'%s' was given cycles, so it is no longer behind its cache\n",
            printable(memory->name).text);
    if (ranged != NULL) {
        report_label(out, "");
        fprintf(out, "its %s keep a range, from streaming to missing at every access\n", ranged);
    }
}

void report_board_warnings(FILE *out, const board *target)
{
    for (size_t index = 0; index < board_memory_count(target); index++) {
        const board_pool *memory = board_memory(target, index);
        if (pool_exceeds_ram(memory)) {
            report_label(out, "Warning");
            fprintf(out, "pool '%s' at %s is larger than its RAM of %s; the board cannot hold it\n",
                    printable(memory->name).text, format_size(memory->size).text,
                    format_size((uint64_t)memory->ram.value).text);
        }
        if (memory->left_cache) {
            print_left_cache(out, target, memory);
        }
    }
}

void report_put_board_warnings(json_t *out, const board *target)
{
    json_t *over_ram = json_array();
    json_t *left_cache = json_array();
    for (size_t index = 0; index < board_memory_count(target); index++) {
        const board_pool *memory = board_memory(target, index);
        if (pool_exceeds_ram(memory)) {
            json_array_append_new(over_ram,
                                  json_pack("{s:o, s:o, s:o}", "name", json_text(memory->name),
                                            "size", json_count(memory->size), "ram",
                                            json_count((uint64_t)memory->ram.value)));
        }
        if (memory->left_cache) {
            json_array_append_new(
                left_cache, json_pack("{s:o, s:b}", "name", json_text(memory->name), "keeps_range",
                                      accesses_with_range(target, memory) != NULL));
        }
    }
    json_put(out, "over_ram", over_ram);
    json_put(out, "left_cache", left_cache);
}

void report_gaps(FILE *out, uint32_t gaps, int label_width)
{
    for (history_gap gap = 0; gap < GAPS; gap++) {
        if (has_gap(gaps, gap)) {
            fprintf(out, "%-*s%s:\n%*s%s\n", label_width, "Log lacks", gap_wordings[gap].missing,
                    label_width, "", gap_wordings[gap].effect);
        }
    }
}

json_t *report_gaps_json(uint32_t gaps)
{
    json_t *words = json_array();
    for (history_gap gap = 0; gap < GAPS; gap++) {
        if (has_gap(gaps, gap)) {
            json_array_append_new(words, json_text(gap_words[gap]));
        }
    }
    return words;
}

printable_text report_refusals_text(uint64_t count)
{
    return printable_format("%s when it was recorded; the program went on, so a replay does too",
                            format_number_of(count, "request").text);
}

void report_refusals(FILE *out, const results *run)
{
    if (run->refusals > 0) {
        report_label(out, "Refused");
        fprintf(out, "%s\n", report_refusals_text(run->refusals).text);
    }
}
