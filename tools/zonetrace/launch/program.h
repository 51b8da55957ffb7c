/* Starts a session that records a user's own program, in the working folder. */
#ifndef ZONEKIT_LAUNCH_PROGRAM_H
#define ZONEKIT_LAUNCH_PROGRAM_H

#include "common/support/options.h"
#include "zonetrace/launch/session.h"

/* What the program prints goes to stderr. `path` must outlive the session. NULL on failure. */
session *program_start(const char *path, const word_list *arguments,
                       const executable_wishes *wishes, bool count_accesses, double timeout,
                       failure *why);

#endif
