/* Changes that would help a run. Every one is replayed, and only those that do help are kept. */
#ifndef ZONEKIT_ANALYSIS_ADVICE_H
#define ZONEKIT_ANALYSIS_ADVICE_H

#include "common/support/text.h"
#include "zonereplay/analysis/cuts.h"
#include "zonereplay/analysis/plan.h"

/* What following a piece of advice takes, least first. */
typedef enum effort {
    EFFORT_SETTING, /* a change of the build, within RAM that the board is known to have */
    EFFORT_PROGRAM, /* a change of the program */
    EFFORT_RAM,     /* RAM that the board may or may not have */
    EFFORT_HARDWARE /* another board */
} effort;

typedef struct advice {
    /* "allocator", "hints", "upkeep", "grow", "shrink", "split", "plan", "cut" or "leave_out", all
     * of which fit in the board's RAM; or "more_ram", which says what a board with enough would
     * need. */
    const char *kind;
    printable_text action;
    effort needs;
    uint64_t extra_bytes;    /* RAM that it needs, inside the zone or outside */
    bool needs_tuning;       /* config.hints_path is yet to be written */
    const char *plan_folder; /* for `zonereplay plan` to write; NULL for any other kind */
    sim_config config;       /* owns its suppositions */
    results outcome;
    double gain_seconds; /* of stall, if the run fits as it is */
} advice;

/* Least effort first. Then, for a failure, by the RAM needed; and by stall. */
typedef struct advice_list {
    ARRAY_OF(advice) entries;
    size_t tried;
    tuning learned;
    ram_plan plan;
} advice_list;

/* `run` is the replay of `config` and `floor` its unbounded one, both with results.objects. */
bool advise(advice_list *list, const sim_scope *scope, const sim_config *config, const results *run,
            const results *floor, const cut_list *cuts, failure *why);
void advice_free(advice_list *list);

#endif
