/* Finds the callers that a log gives as addresses, in the ELF files that the user names. */
#ifndef ZONEKIT_LAUNCH_LOGGED_CALLERS_H
#define ZONEKIT_LAUNCH_LOGGED_CALLERS_H

#include "trace/import/options.h"
#include "zonetrace/launch/sites.h"

/* Starts zeroed but for `paths`. */
typedef struct logged_callers {
    word_list paths;
    ARRAY_OF(sites *) tables; /* one for each path */
} logged_callers;

/* To be closed on failure too. `wrappers` must outlive it. */
bool logged_callers_open(logged_callers *files, const word_list *wrappers, failure *why);

/* Its context is a logged_callers. */
caller_finder logged_callers_find;

void logged_callers_close(logged_callers *files);

#endif
