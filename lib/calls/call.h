/* The public calls take the lock, check their arguments and put the layers together. */
#ifndef ZONEKIT_LIB_CALL_H
#define ZONEKIT_LIB_CALL_H

#include "../tier/tier.h"

void zonekit_enter(const zone_heap *heap);
void zonekit_leave(const zone_heap *heap);

/* The pool of a block in use. Reports anything else, and returns NULL. */
zone_pool *zonekit_check_block(zone_heap *heap, const void *payload);

/* alloc.c: claims a place in the search's round, or returns NULL. */
zone_block *zonekit_try_round(zone_job *job);

#ifdef ZONE_TRACE
void zonekit_trace(const zone_heap *heap, const zone_call *call);
#define TRACE_CALL(heap, ...) zonekit_trace(heap, &(const zone_call){__VA_ARGS__})
#else
#define TRACE_CALL(heap, ...) ((void)(heap))
#endif

#endif
