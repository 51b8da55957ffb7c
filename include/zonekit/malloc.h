/* The C heap inside a zone, for newlib, newlib-nano and picolibc.
 * SPDX-License-Identifier: MIT
 *
 * Link lib/adapters/malloc.c as an object file, and malloc(), calloc(), realloc(),
 * free(), memalign() and their relatives take ZONE_TAG_STATIC blocks from one heap,
 * aligned for max_align_t. The C library's own calls, and C++'s `new`, follow.
 * The heap's hints choose each block's pool, by the bytes requested.
 * newlib's malloc_stats() and mstats() do not link with it: use mallinfo().
 *
 * Each of them may then purge or move cache, and so may any function that calls them,
 * such as fopen() or the first fread() of a stream. Pin a block while you fill it.
 * For threads, give the heap lock callbacks: __malloc_lock() is not called. */
#ifndef ZONEKIT_MALLOC_H
#define ZONEKIT_MALLOC_H

#include "zonekit/zone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* You define this. It returns the same heap every time, building it on the first call,
 * which may come before main(). It must not call malloc(). While it returns NULL,
 * allocations fail. */
zone_heap *zone_malloc_heap(void);

#ifdef __cplusplus
}
#endif

#endif
