/* The probe's own memory. Running out of it ends the run. */
#ifndef ZONEKIT_PROBE_MEMORY_H
#define ZONEKIT_PROBE_MEMORY_H

#include <stddef.h>

void *probe_reallocate(void *items, size_t count, size_t item_size);

/* Zeroed and page-aligned. Pages cost nothing until they are touched. */
void *probe_map(size_t size);

#endif
