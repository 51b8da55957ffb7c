/* Resizing a block over the free blocks beside it. */
#ifndef ZONEKIT_LIB_RESIZE_H
#define ZONEKIT_LIB_RESIZE_H

#include "search.h"

/* Makes a block answer the search's request, in place if it can and else lower down.
 * Returns where it then lies, or NULL if it and its free neighbours are too small. Leaves the owner
 * to the caller. */
zone_block *zonekit_resize(const zone_search *search, zone_pool *pool, zone_block *block);

#endif
