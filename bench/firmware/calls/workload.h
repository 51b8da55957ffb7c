/* A malloc-lab workload, read into the target's memory without calling malloc. */
#ifndef ZONEKIT_FIRMWARE_WORKLOAD_H
#define ZONEKIT_FIRMWARE_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

enum { WORKLOAD_MAX_IDS = 1 << 17, WORKLOAD_MAX_OPERATIONS = 1 << 18 };

typedef struct operation {
    uint32_t id;
    uint32_t size; /* 0 frees the block */
} operation;

typedef struct workload {
    size_t count;
    size_t peak_bytes;
    operation operations[WORKLOAD_MAX_OPERATIONS];
} workload;

/* NULL if the file is missing, too large, or holds anything but `a` and `f` lines. */
const workload *workload_read(const char *path);

#endif
