/* The pictures and exports of one replay. docs/pictures.md describes them. */
#ifndef ZONEKIT_COMMANDS_OUTPUTS_H
#define ZONEKIT_COMMANDS_OUTPUTS_H

#include "zonereplay/page/page.h"
#include "zonereplay/view/palette.h"

typedef enum view_file {
    VIEW_PLOT,
    VIEW_HEAP_MAP,
    VIEW_HTML,
    VIEW_CSV,
    VIEW_MASSIF,
    VIEW_CHROME_TRACE,
    VIEW_FILES
} view_file;

#define VIEW_LAST_FRAME UINT64_MAX

typedef struct view_options {
    const char *paths[VIEW_FILES]; /* NULL if not wanted */
    colouring colours;
    bool side_by_side;
    bool map;
    uint64_t map_frame; /* or VIEW_LAST_FRAME, which is where a run fails */
} view_options;

/* sim_run() on one configuration without an observer, and every output that is wanted, if any. It
 * fails if the run lacks a figure that a limit needs. On failure no file is replaced, but `out` is
 * still to be released. */
bool replay_with_outputs(const view_options *options, const page_request *asked, results *out,
                         failure *why);

#endif
