/* Names the call sites of an executable from its debug information. */
#ifndef ZONEKIT_LAUNCH_SITES_H
#define ZONEKIT_LAUNCH_SITES_H

#include <stdint.h>

typedef struct sites sites;

/* An executable that cannot be read, or has been stripped, only has poorer names. */
sites *sites_open(const char *executable);

/* "function (file.c:line)", or as much of it as is known, for the call that returns to `address`
 * in an executable that is not position-independent. "" for 0. Valid until sites_close(). */
const char *sites_name(sites *table, uint32_t address);

/* Ignores NULL. */
void sites_close(sites *table);

#endif
