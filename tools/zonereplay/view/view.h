/* The pictures and exports of one replay. docs/pictures.md describes them. */
#ifndef ZONEKIT_VIEW_VIEW_H
#define ZONEKIT_VIEW_VIEW_H

#include "zonereplay/sim/sim.h"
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

/* sim_run() on one configuration without an observer, and every output that is wanted, if any. On
 * failure no file is replaced, but `out` is still to be released. */
bool view_replay(const view_options *options, const sim_scope *scope, const sim_config *config,
                 results *out, failure *why);

#endif
