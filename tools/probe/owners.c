#include "probe/owners.h"

#include "probe/channel.h"
#include "probe/memory.h"

owner_table owners;

void owners_start(uint32_t reserved)
{
    owners.of_granule = probe_map((UINTPTR_MAX / ACCESS_GRANULE + 1) * sizeof *owners.of_granule);
    owners.ids.highest = reserved;
}

uint32_t owners_new_id(void)
{
    const uint32_t id = id_take(&owners.ids);
    if (id > TRACE_ID_MAX) {
        probe_abort("holds more than %d blocks at once", TRACE_ID_MAX);
    }
    return id;
}

void owners_assign(uintptr_t start, size_t size, uint32_t id)
{
    const uintptr_t end = (start + size + ACCESS_GRANULE - 1) / ACCESS_GRANULE;
    for (uintptr_t granule = start / ACCESS_GRANULE; granule < end; granule++) {
        owners.of_granule[granule] = id;
    }
}
