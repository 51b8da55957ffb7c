/* What the reader of each form is given. */
#ifndef ZONEKIT_IMPORT_JOB_H
#define ZONEKIT_IMPORT_JOB_H

#include "common/results/gaps.h"
#include "common/support/lines.h"
#include "trace/import/addresses.h"
#include "trace/import/converter.h"
#include "trace/import/options.h"

/* The heading of a dump, from release 5.1 on and before it; and the start of a record. */
#define ESP_IDF_HEADING_PATTERN                                                                    \
    "\\b(\\d+)\\s+(?:records|allocations\\s+trace)\\s+\\(\\d+\\s+(?:capacity\\)|entry\\s+buffer)"
#define ESP_IDF_RECORD_PATTERN                                                                     \
    "(?<![\\d-])(\\d+)\\s+bytes\\s+\\(@\\s*(0x[0-9a-f]+)(?:,\\s*(Internal|PSRAM))?\\)\\s+"         \
    "allocated"
#define ESP_IDF_START_PATTERN ESP_IDF_HEADING_PATTERN "|" ESP_IDF_RECORD_PATTERN

typedef struct import_job {
    const import_options *options;
    line_reader lines;
    char *line;          /* the current one, never blank; NULL at the end of the input */
    trace_header header; /* may be changed until the end */
    trace_writer *writer;
    converter *calls;
    uint64_t call_count;
    uint64_t callers_found;
    bool has_seen_capture; /* in a line of a console log */
    GString *warnings;
} import_job;

/* Moves to the next line that is not blank. */
bool import_advance(import_job *job, failure *why);

void import_warn(import_job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
void import_warn_of_64_bits(import_job *job);

/* Marks the trace incomplete, and warns of that. */
void import_cut_short(import_job *job, const char *cause);

/* As the options' caller_finder, if they have one. */
source_place import_find_caller(import_job *job, const char *module, uint64_t address);

/* For any letter case and any bytes. */
GRegex *import_pattern(const char *pattern);

/* For a form that has only calls of malloc() and its kin, and no frames. */
void import_malloc_start(import_job *job, const char *program);

/* Passes on a call of malloc(), realloc() or free(), and ends a frame every so many. */
bool import_malloc_call(import_job *job, heap_call call, failure *why);

/* Cuts a whole number of at most `limit` off `*cursor`. `what` names it in a cause. */
bool take_number(char **cursor, const char *what, uint64_t limit, uint64_t *number, failure *why);
/* Whether anything but a comment is left. */
bool has_word(const char *cursor);
/* Cuts the next word off if it is this one, in any letter case. */
bool take_word(char **cursor, const char *word);
/* Fails unless nothing is left but a comment. */
bool take_end(char **cursor, failure *why);

/* Each starts at the current line. A failure leaves the job at the line that caused it. */
bool import_text(import_job *job, failure *why);
bool import_capture(import_job *job, failure *why);
bool import_rep(import_job *job, failure *why);
bool import_mtrace(import_job *job, failure *why);
bool import_esp_idf(import_job *job, failure *why);
bool import_heaptrack(import_job *job, failure *why);

#endif
