/* What the fuzz targets share. Each aborts where an accepted input breaks a promise. */
#ifndef ZONEKIT_TESTS_FUZZ_HARNESS_H
#define ZONEKIT_TESTS_FUZZ_HARNESS_H

#include <stdint.h>
#include <stdio.h>

#include "common/board/board.h"
#include "trace/import/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

FILE *open_bytes(const void *data, size_t size);

void require(bool holds, const failure *why);

/* Reads a whole trace. If it makes sense, it must also survive export and import. */
bool exercise_trace(const void *data, size_t size, failure *why);

/* Whatever imports must be a trace that can be read. */
void exercise_import(import_format format, const void *data, size_t size);

/* Every figure must be accepted by --set as it is printed. */
void exercise_board(const board *accepted);

#endif
