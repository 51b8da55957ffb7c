/* Sets a board's figures by key, for profiles, pool lists and --set. */
#ifndef ZONEKIT_BOARD_FIGURES_H
#define ZONEKIT_BOARD_FIGURES_H

#include "common/board/board.h"

/* `key` is such as "clock" or "storage.rate". `identity` receives a number below 32 that stands for
 * the key, however it was spelled. */
bool set_board_figure(board *target, const char *key, const char *value, const provenance *from,
                      size_t *identity, failure *why);

/* The same for a key of a cache, such as "ways". */
bool set_cache_figure(board_cache *cache, const char *key, const char *value,
                      const provenance *from, size_t *identity, failure *why);

/* `pool` is one of the board's, or its flash, and `key` is such as "size" or "read16". `earlier`
 * has a bit for each key that has been set, and gains this one's: a key set twice fails, and a
 * wider one does not undo a narrower one. */
bool set_pool_figure(board *target, board_pool *pool, const char *key, const char *value,
                     const provenance *from, uint32_t *earlier, failure *why);

bool are_possible_cycles(const cycle_range *cycles);

/* "8" or "1.6..31". */
bool parse_cycles(const char *text, cycle_range *cycles, failure *why);

bool set_pool_name(board_pool *pool, const char *name, failure *why);

#endif
