/* What the page opens with, and what holds for both of its runs. */
#ifndef ZONEKIT_PAGE_OVERVIEW_H
#define ZONEKIT_PAGE_OVERVIEW_H

#include "zonereplay/view/comparison_report.h"
#include "zonereplay/view/limits.h"
#include "zonereplay/view/reports.h"

json_t *overview_json(const explanation *found, const comparison *compared,
                      const board_options *typed, const limits *stated);

#endif
