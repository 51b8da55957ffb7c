/* A board: its memories and caches, and what their accesses, its storage and its display cost.
 * docs/boards.md describes the profile files and the keys. */
#ifndef ZONEKIT_BOARD_BOARD_H
#define ZONEKIT_BOARD_BOARD_H

#include <stdint.h>
#include <stdio.h>

#include "common/board/access_kind.h"
#include "common/board/layout.h"
#include "common/support/error.h"

enum { BOARD_NAME_MAX = 63, BOARD_SOURCE_MAX = 191, BOARD_POOL_SIZE_MIN = 16 };
#define BOARD_POOL_SIZE_MAX ((uint64_t)1 << 31)

typedef enum figure_basis {
    BASIS_ABSENT, /* nobody gave the figure; it is 0, or a default */
    BASIS_SOURCED,
    BASIS_DERIVED,
    BASIS_ASSUMED,
    BASIS_GIVEN /* on the command line, or in a profile without a mark */
} figure_basis;

typedef struct provenance {
    figure_basis basis;
    char source[BOARD_SOURCE_MAX + 1];
} provenance;

/* Whether an option gave the figure, and not a profile. */
static inline bool is_typed(const provenance *from)
{
    return from->basis == BASIS_GIVEN && from->source[0] == '-';
}

typedef struct figure {
    double value;
    provenance from;
} figure;

/* Whole cycles of one access, not the extra over the first pool. The ends differ if the cost was
 * given as LOW..HIGH, or if the memory is behind a cache. They are then the costs of streaming and
 * of missing at every access, which price a run only if its misses cannot be counted. */
typedef struct cycle_range {
    double low;
    double high;
    provenance from;
} cycle_range;

typedef struct board_cache {
    char name[BOARD_NAME_MAX + 1];
    figure size, ways, line;
    figure writes_through;        /* 1 or 0 */
    figure hit, fill, write_back; /* cycles; the last two come on top of the first */
} board_cache;

/* A pool, or the flash, which has only costs. */
typedef struct board_pool {
    char name[BOARD_NAME_MAX + 1];
    uint32_t size;
    uint32_t caps; /* caps, reserve and exclusive are as in zone_pool_config */
    uint32_t reserve;
    bool exclusive;
    cycle_range cycles[ACCESS_KINDS];    /* behind a cache, they follow from its figures */
    size_t cache;                        /* its number, from 1; 0 for none */
    figure fill, write_back;             /* in place of the cache's, unless absent */
    figure ram;                          /* bytes of the whole RAM that the pool is part of */
    figure system;                       /* those of them that no firmware file shows as taken */
    figure address;                      /* the RAM's address */
    char sections[BOARD_SOURCE_MAX + 1]; /* patterns of a firmware's sections that lie here */
    uint32_t holds;                      /* a bit for each region that a plain link puts here */
    bool left_cache;                     /* it was behind a cache until it was given cycles */
    unsigned kept_ranges; /* if so, a bit for each access kind that still has the cache's range */
    provenance size_from, caps_from, reserve_from, exclusive_from, cache_from, holds_from;
} board_pool;

/* What links the firmware. */
typedef enum board_sdk { SDK_NONE, SDK_ESP_IDF } board_sdk;

/* Plain data: copy it freely. */
typedef struct board {
    char name[BOARD_NAME_MAX + 1]; /* such as "spresense"; "" if only pools were given */
    char title[BOARD_SOURCE_MAX + 1];
    board_pool pools[BOARD_POOLS_MAX]; /* fastest first */
    size_t pool_count;
    /* Memory-mapped. On a board without any, its cycles are marked absent, and hold the cost that
     * board_assume_flash() would assume. */
    board_pool flash;
    board_cache caches[BOARD_CACHES_MAX];
    size_t cache_count;
    figure clock; /* Hz; never 0 */
    figure cycles_per_instruction;
    figure storage_latency;  /* seconds for each load */
    figure storage_rate;     /* bytes a second; never 0 */
    figure frame_budget;     /* seconds of stall that a frame can bear; 0 if absent */
    figure pointer_size;     /* bytes */
    figure malloc_alignment; /* bytes; absent if the zone's own is enough */
    figure sdk;              /* a board_sdk */
    figure frame_cycles;     /* CPU cycles of a level frame without any stall; 0 if absent */
    figure display_time;     /* seconds to send a frame to the display; 0 if absent */
} board;

/* The memories are the pools, and then the flash. */
static inline size_t board_memory_count(const board *target)
{
    return target->pool_count + 1;
}

static inline const board_pool *board_memory(const board *target, size_t index)
{
    return index < target->pool_count ? &target->pools[index] : &target->flash;
}

/* The memory in which a plain link puts the region, or NO_MEMORY. */
static inline size_t board_home(const board *target, region part)
{
    for (size_t index = 0; index < board_memory_count(target); index++) {
        if (board_memory(target, index)->holds >> part & 1) {
            return index;
        }
    }
    return NO_MEMORY;
}

/* Such a pool can be replayed, but the board cannot hold it. */
static inline bool pool_exceeds_ram(const board_pool *pool)
{
    return pool->ram.value > 0 && pool->size > pool->ram.value;
}

/* Loads a shipped profile by name, or a file by path. */
bool board_load(board *target, const char *name_or_path, failure *why);
bool board_read(board *target, FILE *file, failure *why);

/* What stands when no board is named: no pools, and the Spresense's other figures, as assumed. */
void board_default(board *target);

/* Applies a list such as "576K,640K:8x", "fast=32K, slow=256K:3..6x". The board gets as many pools
 * as the list has. An entry resizes the board's pool of that name or else of that position, which
 * keeps its other figures. A new pool costs what the last slow one of a named board does; without
 * one, the first costs 1 cycle and the others 8. ":Nx" is N times the first pool's cost. */
bool board_set_pools(board *target, const char *list, failure *why);

/* The index of the pool with this name, in any letter case; the pool count if there is none. */
size_t find_pool(const board *target, const char *name);

/* Makes `memory` the region's home. */
void board_move_home(board *target, region part, size_t memory);

/* Appends a pool, with the cost that board_set_pools() would give it. */
bool board_add_pool(board *target, uint32_t size, failure *why);

/* Applies "KEY=VALUE", such as "storage.rate=2MB/s" or "gnss.cycles=12". */
bool board_set(board *target, const char *assignment, failure *why);

/* Call after the last board_set(): checks the figures that depend on one another. */
bool board_check(const board *target, failure *why);

static inline bool board_has_flash(const board *target)
{
    return target->flash.cache != 0 ||
           target->flash.cycles[ACCESS_READ_32].from.basis != BASIS_ABSENT;
}

/* Marks the flash's absent cost as assumed, for a run that reads flash all the same. */
void board_assume_flash(board *target);

/* Whether board_require_flash() would find flash, or assume some. */
static inline bool board_allows_flash(const board *target)
{
    return *target->name == '\0' || board_has_flash(target);
}

/* For an option that puts something in flash. Without a named board, one is assumed. */
bool board_require_flash(board *target, failure *why);

/* Refuses a trace whose pointer size is known and is not the board's. */
bool board_accepts_pointer_size(const board *target, unsigned pointer_size, failure *why);

/* A pool's zone_pool_config.cycles. It equals that of the pool before only if every access costs
 * the same in both, and is otherwise higher, as the library takes the list to be fastest first. */
uint32_t board_pool_cycles(const board *target, size_t index);

/* The last pool that takes ordinary requests. */
size_t last_open_pool(const board *target);

static inline bool board_is_all_exclusive(const board *target)
{
    return target->pools[last_open_pool(target)].exclusive;
}

/* A pool's zone_pool_config.cache_size. */
uint32_t board_pool_cache_size(const board *target, size_t index);

/* Whether the cost of any memory is a range, with no cache to say where in it the truth lies. */
bool board_has_ranges(const board *target);

/* Whether any memory lies behind a cache. */
bool board_has_caches(const board *target);

/* Leaves each cached memory with only its range, for a trace that says nothing of lines. */
void board_forget_caches(board *target);

/* Drops the figures that are of a game: storage, and those of a frame that the user has not given.
 */
void board_forget_game(board *target);

/* The cache of a memory that has one, with that memory's costs. */
typedef struct miss_costs {
    double hit, fill, write_back;
    bool writes_through;
} miss_costs;
miss_costs board_miss_costs(const board *target, const board_pool *memory);

memory_layout board_layout(const board *target);

/* Visits every figure that is present, with its key and value as --set takes them. Cycles that a
 * pool has in common are visited once. For reports that repeat their assumptions. */
typedef void board_visitor(void *context, const char *key, const char *value,
                           const provenance *from);
void board_visit_figures(const board *target, board_visitor *visit, void *context);

/* "sourced", "derived", "assumed", "given" or "absent". */
const char *figure_basis_text(figure_basis basis);

#endif
