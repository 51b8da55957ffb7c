/* The frames of one run, with their pools, causes and heaps, as the page's script reads them. */
#ifndef ZONEKIT_PAGE_RUN_LOG_H
#define ZONEKIT_PAGE_RUN_LOG_H

#include <jansson.h>

#include "zonereplay/analysis/frame_causes.h"
#include "zonereplay/analysis/postmortem.h"
#include "zonereplay/page/heap_log.h"

/* Starts zeroed. It takes two replays: a survey finds the frames that the second looks into. */
typedef struct run_log {
    notable_frames notable;
    postmortem failure;

    run_position now;
    cause_finder finder;
    columns frames;
    columns pools[BOARD_POOLS_MAX];
    columns causes;
    heap_log heap;
} run_log;

sim_observer run_log_surveyor(run_log *log);

/* `surveyed` is the survey's outcome. The second replay needs want_objects. */
sim_observer run_log_recorder(run_log *log, const results *surveyed);

/* Prints a JSON object: the tables, and `about` under that name. */
void run_log_write(const run_log *log, const json_t *about, size_t pool_count, FILE *target);

void run_log_free(run_log *log);

#endif
