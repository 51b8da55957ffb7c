/* Memory for an engine that must never run out or see a block reused: recordings and checks.
 * Each block has granules of its own, at a higher address than the
 * one before. */
#ifndef ZONEKIT_PROBE_DOOM_ARENA_H
#define ZONEKIT_PROBE_DOOM_ARENA_H

#include "probe/doom/mode.h"

enum { ARENA_BLOCKS_MAX = 1 << 20 };

/* The renderer reads up to 127 bytes past a column of a short texture. */
enum { ARENA_PADDING = 128 };

void arena_open(void);

/* Stops the engine, as its own zone would, on a request that is invalid. */
void arena_check_request(const block_request *request);

/* `size` zeroed bytes, followed by ARENA_PADDING. */
void *arena_take(size_t size);

/* Returns the block's whole pages to the system. Their contents become zero. */
void arena_discard(void *block, size_t size);

size_t arena_total_bytes(void);
size_t arena_free_bytes(void);

#endif
