/* The bytes that a run has outside its zone. */
#ifndef ZONEKIT_RESULTS_OUTSIDE_H
#define ZONEKIT_RESULTS_OUTSIDE_H

#include <stdbool.h>
#include <stddef.h>

#include "common/board/layout.h"

typedef struct byte_gauge {
    uint64_t now, peak;
} byte_gauge;

/* Starts zeroed. */
typedef struct outside_use {
    bool recorded;  /* false if the run says nothing of what lies outside */
    bool from_file; /* code and static objects have the sizes of a real firmware */
    byte_gauge asked[REGIONS];
    byte_gauge taken[NO_MEMORY + 1][REGIONS]; /* in each memory; the C heap's with its headers */
    uint64_t heap_limit;  /* the room that the firmware has for its C heap; 0 if that can grow */
    uint64_t heap_extent; /* with its holes; 0 unless that was asked for */
} outside_use;

/* What malloc() takes for a block. */
uint64_t heap_chunk_for(uint64_t size);

/* `sign` is 1 as an object of `size` bytes begins in `memory`, and -1 as it ends. */
void outside_note(outside_use *use, region part, size_t memory, uint64_t size, int sign);

#endif
