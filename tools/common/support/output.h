/* Output files that appear whole or not at all.
 *
 * Data goes to a temporary beside the target, which output_close() renames. An error, exit() or a
 * fatal signal removes the temporary and leaves an existing file as it was. A symbolic link is
 * followed. "-", /dev/stdout, devices and pipes are written directly. */
#ifndef ZONEKIT_SUPPORT_OUTPUT_H
#define ZONEKIT_SUPPORT_OUTPUT_H

#include <stdio.h>

#include "common/support/error.h"

typedef struct output output;

/* Declares a file that this run reads, so that no output can replace it under any name. The
 * readers of traces, boards, hints, WADs and text lines do so themselves. */
void output_protect_input(const char *path);

/* Open outputs before long work, so that a bad path is reported at once. NULL on failure. */
output *output_open(const char *path, failure *why);
/* The same for an option that may not have been given: a NULL path leaves `*out` NULL. */
bool output_open_if_named(output **out, const char *path, failure *why);

/* Write errors need no checks: output_close() reports them. A child process can be given
 * fileno() of this stream as its stdout. NULL for NULL. */
FILE *output_stream(const output *out);

/* Drops what was written and frees `out`. Ignores NULL. */
void output_discard(output *out);

/* Puts the file in place if `succeeded`, or else drops it and returns false. Frees `out`. */
bool output_close(output *out, bool succeeded, failure *why);

/* The same for several, of which any may be NULL. Every file is written out before any is put in
 * place, so that a full disk replaces none. */
bool output_close_all(output *const *outs, size_t count, bool succeeded, failure *why);

/* Flushes stdout and reports an earlier failed write to it. */
bool output_flush_stdout(failure *why);

#endif
