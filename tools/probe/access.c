#include "probe/access.h"

#include "probe/sampler.h"
#include "probe/wrap.h"

_Static_assert(sizeof(void *) == 4, "the table covers a 32-bit address space");

/* What access_inline.h adds to for memory that is not assigned, which saves it a branch. */
trace_counts zonekit_unwanted_counts;

/* One entry for each granule of the address space, so that a lookup needs no test of range. Pages
 * of it that are never assigned take no memory. access_inline.h reads it too. An entry is 1 for
 * ACCESS_WATCHED, and otherwise the distance to the counter from zonekit_unwanted_counts. */
uintptr_t access_counters[UINTPTR_MAX / ACCESS_GRANULE + 1];

_Alignas(uint32_t) uint8_t zonekit_touched_lines[UINTPTR_MAX / TRACE_LINE + 1];

static __attribute__((used)) access_watcher *tell_watcher;
static unsigned pauses;

static struct {
    uint32_t left, period;
    void (*tell)(void);
} ticker;

void access_assign(const void *start, size_t size, trace_counts *counts)
{
    const uintptr_t entry = counts == NULL || counts == ACCESS_WATCHED
                                ? (uintptr_t)counts
                                : (uintptr_t)counts - (uintptr_t)&zonekit_unwanted_counts;
    const uintptr_t end = ((uintptr_t)start + size + ACCESS_GRANULE - 1) / ACCESS_GRANULE;
    for (uintptr_t granule = (uintptr_t)start / ACCESS_GRANULE; granule < end; granule++) {
        access_counters[granule] = entry;
    }
}

trace_counts *access_counter_at(const void *address)
{
    const uintptr_t entry = access_counters[(uintptr_t)address / ACCESS_GRANULE];
    return (trace_counts *)(entry <= (uintptr_t)ACCESS_WATCHED
                                ? entry
                                : entry + (uintptr_t)&zonekit_unwanted_counts);
}

uint32_t access_take_lines(const void *start, size_t size)
{
    uint8_t *const end =
        &zonekit_touched_lines[((uintptr_t)start + size + TRACE_LINE - 1) / TRACE_LINE];
    uint8_t *line = &zonekit_touched_lines[(uintptr_t)start / TRACE_LINE];
    uint32_t lines = 0;
    for (; end - line >= 4; line += 4) {
        uint32_t four;
        __builtin_memcpy(&four, line, sizeof four);
        __builtin_memset(line, 0, sizeof four);
        lines += four * 0x01010101U >> 24;
    }
    for (; line < end; line++) {
        lines += *line;
        *line = 0;
    }
    return lines;
}

void access_pause_copies(void)
{
    pauses++;
}

void access_resume_copies(void)
{
    pauses--;
}

void access_watch(access_watcher *watcher)
{
    tell_watcher = watcher;
}

void access_tell_every(uint32_t accesses, void (*tell)(void))
{
    ticker.left = ticker.period = accesses;
    ticker.tell = tell;
}

static __attribute__((noinline)) void end_period(void)
{
    ticker.left = ticker.period;
    if (ticker.tell != NULL) {
        ticker.tell();
    }
}

void access_tick(void)
{
    if (--ticker.left == 0) {
        end_period();
    }
}

/* Always inlined: the return address must be that of the function which the program called. */
static inline __attribute__((always_inline)) void count(uintptr_t address, size_t size,
                                                        access_kind kind)
{
    trace_counts *counts = access_counter_at((const void *)address);
    if (counts == ACCESS_WATCHED ||
        access_counters[(address + size - 1) / ACCESS_GRANULE] == (uintptr_t)ACCESS_WATCHED) {
        tell_watcher(address, size, kind, __builtin_return_address(0));
    } else if (((uintptr_t)counts & ACCESS_SAMPLED_MARK) != 0) {
        access_count((trace_counts *)((uintptr_t)counts - ACCESS_SAMPLED_MARK), address, size,
                     kind);
        sampler_touch(address, size, access_writes(kind));
    } else if (counts != NULL) {
        access_count(counts, address, size, kind);
    }
}

static inline __attribute__((always_inline)) void count_copy(uintptr_t address, size_t size,
                                                             access_kind kind)
{
    if (size > 0 && pauses == 0) {
        count(address, size, kind);
    }
}

void access_count_bulk(const void *start, size_t size, bool write)
{
    count_copy((uintptr_t)start, size, write ? ACCESS_WRITE_32 : ACCESS_READ_32);
}

/* For access_inline.h, which has counted it. */
__attribute__((regparm(3))) void zonekit_access_sampled(uintptr_t address, size_t size, bool write);
__attribute__((regparm(3))) void zonekit_access_sampled(uintptr_t address, size_t size, bool write)
{
    sampler_touch(address, size, write);
}

/* For access_inline.h: tells the watcher of an access of kind eax to edx, at the site ecx. The call
 * comes from outside any function, so an unwinder is told that it came from the site. */
__asm__(".text\n"
        ".globl zonekit_access_watched\n"
        ".p2align 5\n"
        "zonekit_access_watched:\n"
        "    .cfi_startproc\n"
        "    pushl %ecx\n"
        "    subl $8, %esp\n"
        "    pushl %ecx\n"
        "    pushl %eax\n"
        "    pushl .Lbytes_of_kind(,%eax,4)\n"
        "    pushl %edx\n"
        "    .cfi_def_cfa_offset 32\n"
        "    .cfi_offset %eip, -8\n"
        "    calll *tell_watcher\n"
        "    addl $28, %esp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".Lbytes_of_kind: .long 1, 2, 4, 1, 2, 4\n");

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the toolchain's names */
#define CALLBACK(name, size, kind)                                                                 \
    void name(uintptr_t address);                                                                  \
    void name(uintptr_t address)                                                                   \
    {                                                                                              \
        count(address, size, kind);                                                                \
        access_tick();                                                                             \
    }

CALLBACK(__asan_load1_noabort, 1, ACCESS_READ_8)
CALLBACK(__asan_load2_noabort, 2, ACCESS_READ_16)
CALLBACK(__asan_load4_noabort, 4, ACCESS_READ_32)
CALLBACK(__asan_load8_noabort, 8, ACCESS_READ_32)
CALLBACK(__asan_load16_noabort, 16, ACCESS_READ_32)
CALLBACK(__asan_store1_noabort, 1, ACCESS_WRITE_8)
CALLBACK(__asan_store2_noabort, 2, ACCESS_WRITE_16)
CALLBACK(__asan_store4_noabort, 4, ACCESS_WRITE_32)
CALLBACK(__asan_store8_noabort, 8, ACCESS_WRITE_32)
CALLBACK(__asan_store16_noabort, 16, ACCESS_WRITE_32)

void __asan_loadN_noabort(uintptr_t address, size_t size);
void __asan_storeN_noabort(uintptr_t address, size_t size);
void __asan_handle_no_return(void);

/* Members of packed structures come here too, so the size decides the width. */
static access_kind kind_of_size(size_t size, access_kind narrowest)
{
    return (access_kind)(narrowest + (size > 2 ? 2 : size > 1 ? 1 : 0));
}

void __asan_loadN_noabort(uintptr_t address, size_t size)
{
    count(address, size, kind_of_size(size, ACCESS_READ_8));
}

void __asan_storeN_noabort(uintptr_t address, size_t size)
{
    count(address, size, kind_of_size(size, ACCESS_WRITE_8));
}

void __asan_handle_no_return(void)
{
}

WRAP(void *, memcpy, void *to, const void *from, size_t size)
{
    count_copy((uintptr_t)from, size, ACCESS_READ_32);
    count_copy((uintptr_t)to, size, ACCESS_WRITE_32);
    return REAL(memcpy)(to, from, size);
}

WRAP(void *, memmove, void *to, const void *from, size_t size)
{
    count_copy((uintptr_t)from, size, ACCESS_READ_32);
    count_copy((uintptr_t)to, size, ACCESS_WRITE_32);
    return REAL(memmove)(to, from, size);
}

WRAP(void *, memset, void *to, int value, size_t size)
{
    count_copy((uintptr_t)to, size, ACCESS_WRITE_32);
    return REAL(memset)(to, value, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
