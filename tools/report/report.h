/* Results as text and as JSON. Library: zonekit_report. */
#ifndef ZONEKIT_REPORT_REPORT_H
#define ZONEKIT_REPORT_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "sim/results.h"
#include "support/text.h"
#include "support/units.h"

/* One screen. */
void report_summary(FILE *out, const results *run);

/* The summary's first lines (what was run, on what) and its last (the figures assumed). */
void report_heading(FILE *out, const results *run);
void report_assumptions(FILE *out, const results *run);

/* One sentence, safe for a terminal: whether it fits, and if not, where and why. */
printable_text report_verdict(const results *run);

/* "576K,640K". */
printable_text report_pool_list(const board *target);

/* "43.4 s", or "1.2 s..3.4 s" if the ends differ. */
short_text format_seconds_range(double low, double high);

/* A new object with the keys of docs/replay.md, to which a caller may add. */
json_t *report_json(const results *run);

/* A JSON string of any bytes. */
json_t *json_text(const char *text);

/* Prints `document` and releases it. */
void report_print_json(FILE *out, json_t *document);

#endif
