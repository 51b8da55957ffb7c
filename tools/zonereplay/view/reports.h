/* What the commands print on stdout, as text and as JSON. The JSON is new, and the caller's. */
#ifndef ZONEKIT_VIEW_REPORTS_H
#define ZONEKIT_VIEW_REPORTS_H

#include "common/board/options.h"
#include "common/report/report.h"
#include "zonereplay/analysis/explanation.h"
#include "zonereplay/analysis/fit_search.h"
#include "zonereplay/analysis/late_frames.h"
#include "zonereplay/analysis/origins.h"
#include "zonereplay/analysis/sweep_plan.h"
#include "zonereplay/view/plan_files.h"

/* `typed` is how the user gave the pools, which the commands of the advice repeat. */
void explanation_print(const explanation *found, const board_options *typed);
json_t *explanation_json(const explanation *found, const board_options *typed);

/* Parts of that text. `floor` is the unbounded replay. */
void failure_print(prose *out, const results *run, const postmortem *heap, const results *floor);
void failure_cause_print(prose *out, const results *run, const postmortem *heap,
                         const results *floor);
printable_text splitters_title(const results *run, const postmortem *heap);
void costs_print(prose *out, const explanation *found);
void worst_frames_print(prose *out, const results *run);
void culprits_print(prose *out, const explanation *found);
void advice_print(prose *out, const explanation *found, const board_options *typed);

/* The commands that show the gain of some advice: arrays of arguments, without the program. */
json_t *advice_commands(const explanation *found, const board_options *typed, const advice *entry);

/* The options for what `variant` has and `base`, from which it was made, lacks. */
json_t *variant_arguments(const sim_variant *variant, const sim_variant *base);

/* Prints each after a space. */
void print_arguments(FILE *out, const json_t *arguments);

/* One of those arguments, as a shell takes it. To be freed. */
char *command_word(const char *argument);

/* Both take an unbounded replay with results.objects. */
void peak_print(prose *out, const results *floor);
json_t *peak_json(const results *floor);

void cuts_print(prose *out, const explanation *found);
json_t *cuts_json(const explanation *found);

/* Both take two such replays. */
void changes_print(const results *before, const results *after);
json_t *changes_json(const results *before, const results *after);

/* `folder` has the plan's files, if it fits. */
void plan_print(const ram_plan *found, const char *folder);
json_t *plan_json(const ram_plan *found);

void late_frames_print(const late_frames *late, const results *run);
json_t *late_frames_json(const late_frames *late, const results *run);

void fit_print(const fit_outcome *fit);
json_t *fit_json(const fit_outcome *fit);

/* For each trace there are `per_trace` runs, which go through `boards` boards in turn. */
void comparison_print(const results *runs, size_t traces, size_t per_trace, size_t boards);

void sweep_print(const sweep *swept);
void sweep_write_csv(FILE *file, const sweep *swept);

/* "Size of pool 'slow', beside 576K". */
printable_text sweep_axis_text(const sweep *swept);
/* The sweep's board, with each pool at the largest size that it has at any point. */
board sweep_largest_pools(const sweep *swept);

/* "zone", "zone+hints" or "classic". */
const char *allocator_label(const results *run);

#endif
