/* One HTML page that needs no other file. docs/page.md describes it. */
#ifndef ZONEKIT_PAGE_PAGE_H
#define ZONEKIT_PAGE_PAGE_H

#include "common/board/options.h"
#include "zonereplay/sim/sim.h"
#include "zonereplay/view/limits.h"

typedef struct page_request {
    const sim_scope *scope;
    const sim_config *config;
    const board_options *typed; /* for the commands of the advice */
    const limits *stated;
} page_request;

/* Makes the replays that it needs. */
bool write_page(FILE *target, const page_request *asked, failure *why);

#endif
