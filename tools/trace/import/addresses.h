/* Tables whose keys point to a uint64_t. */
#ifndef ZONEKIT_IMPORT_ADDRESSES_H
#define ZONEKIT_IMPORT_ADDRESSES_H

#include <glib.h>

/* Either function may be NULL. */
GHashTable *address_table_new(GDestroyNotify free_key, GDestroyNotify free_value);

#endif
