/* How much stack a function would take on a 32-bit target. Its frame on this host is no guide, as
 * x86 has few registers, passes arguments on the stack, and spills around each counted access. */
#ifndef ZONEKIT_LAUNCH_STACK_FRAMES_H
#define ZONEKIT_LAUNCH_STACK_FRAMES_H

#include <elfutils/libdw.h>
#include <stdint.h>

/* Its local arrays and structures, those of the functions inlined in it, and saved registers. */
uint32_t frame_bytes(Dwarf_Die *function);

#endif
