/* What the reader of each form is given. */
#ifndef ZONEKIT_IMPORT_JOB_H
#define ZONEKIT_IMPORT_JOB_H

#include "common/support/lines.h"
#include "trace/import/converter.h"

typedef struct import_job {
    uint32_t calls_per_frame; /* for forms without frames */
    line_reader lines;
    char *line;          /* the current one, never blank; NULL at the end of the input */
    trace_header header; /* may be changed until the end */
    trace_writer *writer;
    converter *calls;
    uint64_t call_count;
    failure *warning;
} import_job;

/* Moves to the next line that is not blank. */
bool import_advance(import_job *job, failure *why);

/* Passes on a call of malloc(), realloc() or free(), and ends a frame every so many. */
bool import_malloc_call(import_job *job, heap_call call, failure *why);

/* Cuts a whole number of at most `limit` off `*cursor`. `what` names it in a cause. */
bool take_number(char **cursor, const char *what, uint64_t limit, uint64_t *number, failure *why);
/* Fails unless nothing is left but a comment. */
bool take_end(char **cursor, failure *why);

/* Each starts at the current line. A failure leaves the job at the line that caused it. */
bool import_text(import_job *job, failure *why);
bool import_capture(import_job *job, failure *why);
bool import_rep(import_job *job, failure *why);
bool import_mtrace(import_job *job, failure *why);

#endif
