/* Counts a 32-bit program's loads and stores by address. It knows nothing of DOOM.
 *
 * The program is compiled with GCC's kernel address sanitizer in its outline form, which calls a
 * function before each access, and linked with --wrap for memcpy, memmove and memset; those
 * functions are here. This file itself must be compiled without the sanitizer. Single-threaded. */
#ifndef ZONEKIT_PROBE_ACCESS_H
#define ZONEKIT_PROBE_ACCESS_H

#include <stddef.h>

#include "trace/event.h"

/* Memory is assigned to counters in aligned granules of this size, as access_inline.h knows. */
enum { ACCESS_GRANULE = TRACE_LINE };

/* In place of a counter: each access goes to the watcher, which can tell bytes apart. */
#define ACCESS_WATCHED ((trace_counts *)1)

enum { ACCESS_SAMPLED_MARK = 2 };

/* A byte for each line of the address space. access_inline.h sets them too. */
extern uint8_t zonekit_touched_lines[];

/* Accesses to each granule that these bytes touch now add to `counts`, or to nothing if NULL. */
void access_assign(const void *start, size_t size, trace_counts *counts);

/* In place of `counts`: accesses add to them, and go to sampler_touch() too. */
static inline trace_counts *access_sampled(trace_counts *counts)
{
    return (trace_counts *)((uintptr_t)counts + ACCESS_SAMPLED_MARK);
}

/* What the granule of `address` was last assigned; NULL at first. */
trace_counts *access_counter_at(const void *address);

/* How many lines of these bytes have been counted since they were last taken. */
uint32_t access_take_lines(const void *start, size_t size);

/* For a watcher: counts an access as if its granule had been assigned `counts`. */
static inline void access_count(trace_counts *counts, uintptr_t address, size_t size,
                                access_kind kind)
{
    counts->of[kind] += (size + 3) / 4;
    const uintptr_t first = address / TRACE_LINE;
    const uintptr_t last = (address + size - 1) / TRACE_LINE;
    zonekit_touched_lines[last] = 1;
    for (uintptr_t line = first; line < last; line++) {
        zonekit_touched_lines[line] = 1;
    }
}

/* Counts a bulk read or write that the compiler cannot see, such as fread()'s. */
void access_count_bulk(const void *start, size_t size, bool write);

/* Bulk copies are not counted between these two, which is for the recorder's own. They nest. */
void access_pause_copies(void);
void access_resume_copies(void);

/* Hears of each access that starts or ends in watched memory. `site` is a return address. */
typedef void access_watcher(uintptr_t address, size_t size, access_kind kind, const void *site);
void access_watch(access_watcher *watcher);

/* Calls `tell` each time that the program has made so many more accesses, wherever they go. It does
 * not hear of bulk copies, nor of what access_inline.h counts. */
void access_tell_every(uint32_t accesses, void (*tell)(void));

/* Counts as one more of those. */
void access_tick(void);

#endif
