/* --max-stall and the other limits. */
#ifndef ZONEKIT_COMMANDS_LIMIT_OPTIONS_H
#define ZONEKIT_COMMANDS_LIMIT_OPTIONS_H

#include "common/support/options.h"
#include "zonereplay/view/limits.h"

/* `stated` starts zeroed. */
void add_limit_options(command_line *line, limits *stated);

#endif
