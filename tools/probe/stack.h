/* The program's call stack: how deep it gets, and for whom an allocation is made. */
#ifndef ZONEKIT_PROBE_STACK_H
#define ZONEKIT_PROBE_STACK_H

#include <stddef.h>
#include <stdint.h>

/* From now on, sends WIRE_STACK at each new peak of the program's own frames. Calls
 * `end_frame`, unless it is NULL, on entry to a function that ends a frame. */
void stack_watch(void (*end_frame)(void));

/* A function that calls no other can still grow its frame, with alloca() or an array of variable
 * length. To see that, the stack is ACCESS_WATCHED until the watcher passes on a first access. */
void stack_watch_accesses(void);
void stack_note_access(uintptr_t address, size_t size, const void *site);

/* The program is allocating from its zone, which takes stack of its own. */
void stack_note_allocation(void);

/* The return address of the function that uses this. If that lies in a wrapper, the first one
 * further up that does not. */
#define ALLOCATION_SITE() stack_skip_wrappers((uintptr_t)__builtin_return_address(0))
uint32_t stack_skip_wrappers(uintptr_t return_address);

#endif
