/* Memory below 4 GiB, where the allocator's 32-bit layout can point. */
#ifndef ZONEKIT_SIM_LOW_MEMORY_H
#define ZONEKIT_SIM_LOW_MEMORY_H

#include <stddef.h>

/* Zeroed and page-aligned; pages cost nothing until touched. NULL if there is no room. */
void *low_memory_map(size_t size);

/* Ignores NULL. */
void low_memory_unmap(void *memory, size_t size);

#endif
