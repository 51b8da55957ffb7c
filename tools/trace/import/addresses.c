#include "trace/import/addresses.h"

#include <stdint.h>

/* GLib's own hash only folds the two halves, under which regular addresses collide. */
static guint hash_address(const void *address)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    return (guint)((*(const uint64_t *)address * golden_ratio) >> 32);
}

GHashTable *address_table_new(GDestroyNotify free_key, GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_address, g_int64_equal, free_key, free_value);
}
