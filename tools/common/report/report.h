/* Results as text and as JSON. */
#ifndef ZONEKIT_REPORT_REPORT_H
#define ZONEKIT_REPORT_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "common/report/prose.h"
#include "common/results/results.h"
#include "common/support/text.h"
#include "common/support/units.h"

/* One screen. */
void report_summary(FILE *out, const results *run);

/* Parts of it: the table of pools; and the labelled lines from the pinned bytes to the frame rate.
 */
void report_pools(prose *out, const results *run);
void report_figures(FILE *out, const results *run);

/* "25.7", "21.0..25.7", or "" if there is no estimate. */
short_text report_frame_rate(const results *run);

/* A phrase for each way in which the run differs from the whole trace as it was recorded, such as
 * "only level E1M5". Those of run->supposed come last. */
GStrv report_conditions(const run_description *run);

/* The summary's first lines (what was run, on what) and its last (the figures assumed). */
void report_heading(FILE *out, const results *run);
void report_assumptions(FILE *out, const results *run);
void report_assumed_figures(FILE *out, const board *target);

/* The sentences that follow those figures. */
void report_caveats(FILE *out, const results *run);

/* A line for each pool that is larger than its RAM, and each memory that has left its cache. The
 * heading has them. */
void report_board_warnings(FILE *out, const board *target);

/* The same as the keys "over_ram" and "left_cache". report_setup_json() has them. */
void report_put_board_warnings(json_t *out, const board *target);

/* Two lines for each history_gap in the set; report_source() has them. And their words. */
void report_gaps(FILE *out, uint32_t gaps, int label_width);
json_t *report_gaps_json(uint32_t gaps);

/* A line, if the recorded program survived any refusal; the heading has it. And its text. */
void report_refusals(FILE *out, const results *run);
printable_text report_refusals_text(uint64_t count);

/* Whether any pool is larger than its RAM. */
bool report_exceeds_ram(const board *target);

/* Whether the run keeps its lumps in flash, or has so far read any there. */
bool report_uses_flash(const results *run);

/* Whether a memory that the run uses is behind a cache. */
bool report_uses_cache(const results *run);

/* A part of the stall as people read it: stall_cause_text(), or "slow RAM and flash". */
const char *report_part_label(const results *run, stall_cause cause);

/* A program that only calls malloc() has no loads or rebuilds to speak of. */
bool report_has_part(const results *run, stall_cause cause);

/* One line, if the board's storage is assumed. */
void report_slow_card(FILE *out, const results *run);

/* The heading's first and last lines, and the label that starts such a line. */
void report_source(FILE *out, const run_description *run);
void report_allocator(FILE *out, const run_description *run);

void report_label(FILE *out, const char *label);

/* Whether the program has a C heap apart from its zone. */
static inline bool report_has_heap(const results *run)
{
    return !run->run.malloc_in_zone && !run->run.malloc_only;
}

/* What the verdict covers, and what lies outside the zone. */
printable_text report_coverage(const results *run);

/* "RAM 'sram' is 96.0K too small", or "" if none is. */
printable_text report_overflows(const board *target, const outside_use *outside);

/* The bytes of a region in a memory, but for a C heap that shares the zone. */
uint64_t report_bytes_in(const results *run, size_t memory, region part);

/* After an empty line, a table of each RAM's use and where its sizes come from; or nothing. */
void report_rams(prose *out, const results *run);

/* One line, or nothing. */
void report_ignored_demands(FILE *out, const results *run);

/* What the verdict leaves out and covers. */
void report_extent(FILE *out, const results *run);

/* After an empty line, the verdict, its extent, and that table. */
void report_outcome(FILE *out, const results *run);

/* The accesses to what lies outside the zone, in the memories from this one on. */
uint64_t report_outside_accesses(const results *run, size_t first_memory);

/* The keys "outside_zone" and "firmware". */
void report_put_firmware(json_t *out, const results *run);

/* As typed after its option, such as "visplanes=psram". */
printable_text report_supposition(const supposition *item);

/* "frame 12" and "400 frames". Where frames are made up, "calls 1,200 to 1,299" and "400 steps of
 * 100 calls". */
printable_text report_when(const results *run, uint64_t frame);
printable_text report_length(const results *run);

/* For a table's row of a run in which no allocation failed: "yes", or its run_omission(). */
static inline const char *report_fit_word(const results *run)
{
    return zone_fits(run) ? "yes" : run_omission(&run->run);
}

/* What follows a peak of pinned payload, from its semicolon on. */
static inline const char *report_floor_remark(const run_description *run)
{
    return has_gap(run->gaps, GAP_FREE_TIMES) ? "; the program's true peak may be lower"
                                              : "; no allocator can fit in less";
}

/* One sentence, safe for a terminal: whether it fits, and if not, where and why. */
printable_text report_verdict(const results *run);

/* "12 of 400 frames stall more than 3.70 ms". */
printable_text report_late_frames(const results *run);

/* The main part of a frame's stall, as in "storage 9.10 ms: 14 loads (98.0 kB)". */
printable_text report_frame_cause(const frame_record *frame);

/* "576K,640K". */
printable_text report_pool_list(const board *target);

/* "name from site", or whichever of the two is not "". */
printable_text report_origin(const char *site, const char *name);

/* "full", "fragmented", "too_large" or "no_pool". */
const char *report_cause_word(zone_status cause);

/* "1 load", "1,505 loads". */
short_text format_number_of(uint64_t count, const char *noun);

/* "6.3%". */
short_text format_share(double part, double whole);

/* "43.4 s", or "1.2 s..3.4 s" if the ends differ. */
short_text format_seconds_range(double low, double high);
short_text format_stall(const stall_range *cost);

/* A new object with the keys of docs/replay.md, to which a caller may add. */
json_t *report_json(const results *run);
json_t *report_json_list(const results *runs, size_t count);

/* A new object with only the keys that say what was run. */
json_t *report_setup_json(const run_description *run, const board *target);

/* A frame, at the high end of any range. */
json_t *report_frame_json(const results *run, const frame_record *frame);

/* A JSON string of any bytes; null for NULL. */
json_t *json_text(const char *text);
json_t *json_count(uint64_t count);

/* Gives `value` to `object`. NULL stands for null. */
void json_put(json_t *object, const char *key, json_t *value);

/* Prints `document` and releases it. */
void report_print_json(FILE *out, json_t *document);

#endif
