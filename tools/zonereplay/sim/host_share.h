/* The host's cores and 32-bit addresses, which all simulations of the process share. */
#ifndef ZONEKIT_SIM_HOST_SHARE_H
#define ZONEKIT_SIM_HOST_SHARE_H

#include <stddef.h>
#include <stdint.h>

size_t host_core_count(void);

/* Waits for a core, and for room for pools of this many bytes. One that is alone always gets it. */
void host_take_share(uint64_t pool_bytes);
void host_return_share(uint64_t pool_bytes);

#endif
