/* The ids of a recording, and which of them has each granule of the address space. */
#ifndef ZONEKIT_PROBE_OWNERS_H
#define ZONEKIT_PROBE_OWNERS_H

#include "probe/access.h"
#include "trace/ids.h"

typedef struct owner_table {
    uint32_t *of_granule;
    id_pool ids;
} owner_table;

extern owner_table owners;

/* The ids up to `reserved` are never handed out. */
void owners_start(uint32_t reserved);

uint32_t owners_new_id(void);

/* Each granule that these bytes touch now belongs to `id`, or to nothing if that is 0. */
void owners_assign(uintptr_t start, size_t size, uint32_t id);

static inline uint32_t owner_at(uintptr_t address)
{
    return owners.of_granule[address / ACCESS_GRANULE];
}

#endif
