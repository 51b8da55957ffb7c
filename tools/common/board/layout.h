/* A board's memories as its caches see them. The 32-bit probe shares this structure. */
#ifndef ZONEKIT_BOARD_LAYOUT_H
#define ZONEKIT_BOARD_LAYOUT_H

#include <stdint.h>

#include "common/board/region.h"

enum { BOARD_POOLS_MAX = 16, BOARD_MEMORIES_MAX = BOARD_POOLS_MAX + 1, BOARD_CACHES_MAX = 4 };

/* In place of a memory: one that the board does not describe, and that costs nothing. */
enum { NO_MEMORY = BOARD_MEMORIES_MAX };

/* The addresses after each pool that are kept for what lies outside the zone. */
enum { OUTSIDE_BYTES_MAX = 64 << 20 };

/* The line and the number of sets are powers of two. */
typedef struct cache_shape {
    uint32_t size, ways, line, writes_through;
} cache_shape;

typedef struct memory_layout {
    uint32_t pool_count; /* the flash is the memory after the pools */
    uint32_t cache_count;
    cache_shape caches[BOARD_CACHES_MAX];
    struct {
        uint32_t cache;   /* its number, from 1; 0 for none */
        uint32_t address; /* of its first byte */
    } memories[BOARD_MEMORIES_MAX];
    uint32_t homes[REGIONS]; /* as board_home() */
} memory_layout;

#endif
