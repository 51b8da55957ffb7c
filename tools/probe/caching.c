#include "probe/caching.h"

#include "probe/access.h"
#include "probe/memory.h"
#include "probe/outside.h"

/* Flash may be mapped piece by piece, and anywhere. */
enum { FLASH_BYTES_MAX = 1 << 30, PAGE_BYTES = 4096 };

static live_meter live;
static const uint32_t *homes;

static __attribute__((noinline)) void touch(size_t memory, uint32_t offset, size_t size, bool write)
{
    meter_touch(&live.meter, memory, offset, size, write,
                &live.counts.memories[memory].missed[live.who]);
}

static inline void count_in(size_t memory, trace_counts *accesses, uint32_t offset, size_t size,
                            access_kind kind)
{
    const metered_memory *const place = &live.meter.memories[memory];
    accesses[memory].of[kind] += (size + 3) / 4;
    if (place->cache != NULL &&
        !cache_is_unchanged_by(place->cache, place->address + offset, size, access_writes(kind))) {
        touch(memory, offset, size, access_writes(kind));
    }
}

static void count_outside(const outside_object *it, uintptr_t address, size_t size,
                          access_kind kind)
{
    const uint32_t home = homes[it->part];
    if (it->start != 0 && home != NO_MEMORY) {
        const uint32_t after_pool =
            home < live.meter.pool_count ? live.meter.memories[home].size : FLASH_BYTES_MAX;
        count_in(home, live.outside_accesses,
                 after_pool + (it->place + outside_offset(it, address)) % OUTSIDE_BYTES_MAX, size,
                 kind);
    }
}

static void count_access(uintptr_t address, size_t size, access_kind kind, const void *site)
{
    (void)site;
    const size_t memory = meter_memory_at(&live.meter, address);
    const outside_object *const object =
        memory == live.meter.pool_count && outside.objects != NULL ? outside_at(address) : NULL;
    if (object != NULL) {
        count_outside(object, address, size, kind);
    } else {
        count_in(memory, live.accesses,
                 (address - live.meter.memories[memory].base) % FLASH_BYTES_MAX, size, kind);
    }
}

live_meter *caching_start(const memory_layout *layout, work_kind calls)
{
    meter_init(&live.meter, layout, probe_map(meter_tag_count(layout) * sizeof(uint32_t)), calls,
               &live.counts);
    homes = layout->homes;
    access_watch(count_access);
    return &live;
}

void caching_watch(size_t memory, const void *start, size_t size)
{
    if (memory < live.meter.pool_count) {
        meter_place_pool(&live.meter, memory, start, size);
    } else if (live.meter.memories[memory].base == 0) {
        live.meter.memories[memory].base = (uintptr_t)start / PAGE_BYTES * PAGE_BYTES;
    }
    access_assign(start, size,
                  live.meter.memories[memory].cache != NULL ? ACCESS_WATCHED
                                                            : &live.accesses[memory]);
}

static trace_counts *counts_for(outside_object *it)
{
    const uint32_t home = homes[it->part];
    return home == NO_MEMORY                         ? NULL
           : live.meter.memories[home].cache != NULL ? ACCESS_WATCHED
                                                     : &live.outside_accesses[home];
}

void caching_watch_outside(void)
{
    outside_start(&(outside_counter){.counts_for = counts_for});
}
