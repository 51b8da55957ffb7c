/* POOLS on a command line: --pools, --board, --set, --mapped and --malloc-in-zone, in any order. */
#ifndef ZONEKIT_BOARD_OPTIONS_H
#define ZONEKIT_BOARD_OPTIONS_H

#include "common/board/board.h"
#include "common/support/options.h"

enum { BOARD_SETTINGS_MAX = 256 };

typedef struct board_options {
    const char *board; /* NULL if not given */
    const char *pools;
    const char *settings[BOARD_SETTINGS_MAX];
    size_t setting_count;
    bool mapped;
    bool malloc_in_zone;
} board_options;

/* For a command that has its own options for the rest. */
option_spec mapped_option(board_options *given);
option_spec malloc_in_zone_option(board_options *given);

/* `given` starts zeroed. */
void add_board_options(command_line *line, board_options *given);

/* Loads the board, applies the pools, then the settings. With neither a board nor pools, fails if
 * `pools_needed`, and otherwise gives board_default() with the settings applied. */
bool board_from_options(board *target, const board_options *options, bool pools_needed,
                        failure *why);

#endif
