/* Changes that would help a run, each with its replay. */
#ifndef ZONEKIT_ANALYSIS_ADVICE_LIST_H
#define ZONEKIT_ANALYSIS_ADVICE_LIST_H

#include "common/support/text.h"
#include "zonereplay/analysis/tune.h"

/* All fit in the board's RAM but the last, which says what a board with enough would need. */
typedef enum advice_kind {
    ADVICE_ALLOCATOR,
    ADVICE_HINTS,
    ADVICE_UPKEEP,
    ADVICE_GROW,
    ADVICE_SHRINK,
    ADVICE_SPLIT,
    ADVICE_PLAN,
    ADVICE_CUT,
    ADVICE_LEAVE_OUT,
    ADVICE_MORE_RAM,
    ADVICE_KINDS
} advice_kind;

/* What following a piece of advice takes, least first. */
typedef enum effort {
    EFFORT_SETTING, /* a change of the build, within RAM that the board is known to have */
    EFFORT_PROGRAM, /* a change of the program */
    EFFORT_RAM,     /* RAM that the board may or may not have */
    EFFORT_HARDWARE /* another board */
} effort;

typedef struct advice {
    advice_kind kind;
    printable_text action;
    effort needs;
    uint64_t extra_bytes;    /* RAM that it needs, inside the zone or outside */
    bool needs_tuning;       /* config.hints_path is yet to be written */
    const char *plan_folder; /* for `zonereplay plan` to write; NULL if it takes no plan */
    sim_config config;       /* owns its suppositions */
    results outcome;
    double gain_seconds; /* of stall, if the run fits as it is */
} advice;

/* Least effort first. Then, for a failure, by the RAM needed; and by stall. */
typedef struct advice_list {
    ARRAY_OF(advice) entries;
    size_t tried;
    tuning learned;
} advice_list;

#endif
