/* The options that ask for pictures and exports. */
#ifndef ZONEKIT_COMMANDS_VIEW_OPTIONS_H
#define ZONEKIT_COMMANDS_VIEW_OPTIONS_H

#include "common/support/options.h"
#include "zonereplay/commands/outputs.h"

/* `options` starts zeroed. */
void add_view_options(command_line *line, view_options *options);

/* Exits if they do not go together. */
void check_view_options(const view_options *options);

/* Whether stdout gets the terminal map or an export, and so must get no report. */
bool view_takes_stdout(const view_options *options);

#endif
