/* The baseline: one stock DOOM zone in each pool, tried in order, as the SenseDoom port does.
 *
 * A roving pointer rests after the latest allocation. A request walks on from there, skipping
 * pinned blocks and purging all cache in its way, and tries the next pool only after a full lap.
 * Blocks land at the offsets that a 32-bit DOOM gives them, on any host. Needs no C library. */
#ifndef ZONEKIT_CLASSIC_CLASSIC_H
#define ZONEKIT_CLASSIC_CLASSIC_H

#include "zonekit/zone.h"

enum { CLASSIC_CONTROL_BYTES = 32, CLASSIC_HEADER_BYTES = 24 };

/* All state lies in the pools, so the configuration is the handle. It and its pools must stay
 * valid. Only each pool's base (4-aligned) and size, `on_evict` and `context` are used.
 * The calls behave as their namesakes in zone.h, but check nothing. */
void classic_init(const zone_config *heap);
void *classic_alloc(const zone_config *heap, size_t size, int tag, void **owner);
void classic_free(const zone_config *heap, void *payload);
void classic_free_tags(const zone_config *heap, int low, int high);
void classic_change_tag(void *payload, int tag);
void classic_change_owner(void *payload, void **owner);
zone_block_info classic_block_info(const zone_config *heap, void *payload);

/* Of one pool. `largest_possible` is the best gap between pinned blocks; a lap that starts
 * inside that gap can still miss it. */
zone_stats classic_get_stats(const zone_config *heap, size_t pool);

/* Adds the next block of any stock zone to statistics whose `control_bytes` started as the pool's
 * size. `*gap` starts as 0, and carries on from block to block. */
void classic_count_block(zone_stats *stats, size_t *gap, size_t span, int tag);

/* Why classic_alloc() has just refused `size`: ZONE_TOO_LARGE, ZONE_FULL or ZONE_FRAGMENTED. */
zone_status classic_failure_cause(const zone_config *heap, size_t size);

#endif
