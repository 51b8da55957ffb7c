/* Records a program that uses the native API and was built with the native hook. */
#ifndef ZONEKIT_COLLECT_PROGRAM_TRACE_H
#define ZONEKIT_COLLECT_PROGRAM_TRACE_H

#include <stdint.h>
#include <stdio.h>

#include "common/support/error.h"

/* Runs the program, whose path is argv[0], until it exits, and writes its trace to `file`.
 * What the program prints goes to stderr. Fails unless it exits with status 0. */
bool record_program(const char *const *argv, bool count_accesses, FILE *file, uint64_t *frames,
                    failure *why);

#endif
