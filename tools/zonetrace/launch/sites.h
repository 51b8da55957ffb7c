/* Names the call sites of an executable from its debug information. */
#ifndef ZONEKIT_LAUNCH_SITES_H
#define ZONEKIT_LAUNCH_SITES_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdint.h>

#include "trace/import/callers.h"

typedef struct sites sites;

/* An executable that cannot be read, or has been stripped, only has poorer names. `wrappers`
 * are as for is_wrapper(), and must outlive the table. */
sites *sites_open(const char *executable, const word_list *wrappers);

/* "function (file.c:line)", or as much of it as is known, for the call that returns to `address`
 * in an executable that is not position-independent. "" for 0. Valid until sites_close(). */
const char *sites_name(sites *table, uint32_t address);

/* The same in parts, for an address as the file itself has it. No function if that is unknown. */
source_place sites_place(const sites *table, uint64_t return_address);

/* is_wrapper() with the table's own patterns. */
bool sites_is_wrapper(const sites *table, const char *function);

/* Whether the pattern names any function, even one that is always inlined. */
bool sites_has_function(const sites *table, const char *pattern);

/* NULL if the executable cannot be read. */
Dwfl_Module *sites_module(const sites *table);

/* Ignores NULL. */
void sites_close(sites *table);

#endif
