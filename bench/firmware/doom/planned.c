/* Starts the port from reset, on the pools, hints and heap of a plan. After the port's own line of
 * JSON, it prints the most that the C heap and the stack have held. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "counters.h"
#include "doom/engine/doomgeneric.h"
#include "probe/wrap.h"
#include "zonekit/doom.h"
#include "zonekit_plan.h"

#define UNTOUCHED 0x5a7c3e91U

extern unsigned char data_start[], data_end[], data_load[], bss_start[];
extern uint32_t bss_end[], stack_top[];

void initialise_monitor_handles(void);
void *grow_heap(ptrdiff_t increment) __asm__("_sbrk");
void finish_libc(void) __asm__("_fini");
void reset(void);

static size_t heap_peak;

void *grow_heap(ptrdiff_t increment)
{
    return zonekit_plan_sbrk(increment);
}

void finish_libc(void)
{
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): newlib's name */
WRAP(void *, _malloc_r, struct _reent *context, size_t size)
{
    void *const block = REAL(_malloc_r)(context, size);
    const size_t used = mallinfo().uordblks;
    heap_peak = used > heap_peak ? used : heap_peak;
    return block;
}

static size_t bytes_between(const void *start, const void *end)
{
    return (uintptr_t)end - (uintptr_t)start;
}

static void print_peaks(void)
{
    const uint32_t *deepest = bss_end;
    while (*deepest == UNTOUCHED) {
        deepest++;
    }
    printf("{\"malloc_bytes\": %u, \"stack_bytes\": %u, \"stack_room\": %u}\n", (unsigned)heap_peak,
           (unsigned)bytes_between(deepest, stack_top),
           (unsigned)bytes_between(bss_end, stack_top));
}

static void paint_stack(void)
{
    uintptr_t in_use;
    __asm__ volatile("mov %0, sp" : "=r"(in_use));
    for (volatile uint32_t *word = bss_end; (uintptr_t)word < in_use; word++) {
        *word = UNTOUCHED;
    }
}

void reset(void)
{
    static char *arguments[] = {"doom", "-iwad", "doom1.wad", NULL};
    memcpy(data_start, data_load, bytes_between(data_start, data_end));
    memset(bss_start, 0, bytes_between(bss_start, bss_end));
    zonekit_plan_start();
    paint_stack();
    initialise_monitor_handles();
    atexit(print_peaks);

    const zone_config config = zonekit_plan_config();
    Z_Configure(&config);
    counters_start();
    doomgeneric_Create(3, arguments);
}

static void fault(void)
{
    _exit(EXIT_FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    const uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
