/* The keys of a board's figures: their names, places and limits. */
#ifndef ZONEKIT_BOARD_KEYS_H
#define ZONEKIT_BOARD_KEYS_H

#include "common/board/board.h"
#include "common/support/units.h"

enum { CYCLES_MAX = 1000000 };

/* A key whose value is a `figure` at `offset` in a board, a cache or a pool. */
typedef struct figure_key {
    const char *name;
    size_t offset;
    bool (*parse)(const char *text, double *value, failure *why);
    double low, high;
    const char *unit; /* for printing */
    double scale;
} figure_key;

/* The flash has the keys from KEY_FILL on. */
enum {
    KEY_POOL_SIZE,
    KEY_CAPS,
    KEY_RESERVE,
    KEY_EXCLUSIVE,
    KEY_HOLDS,
    KEY_RAM,
    KEY_SYSTEM,
    KEY_ADDRESS,
    KEY_WRITE_BACK,
    KEY_FILL,
    KEY_CACHE,
    KEY_SECTIONS,
    FIRST_CYCLES_KEY
};

/* Keys for cycles name a set of access kinds, and go from the widest set to the narrowest. */
typedef struct pool_key {
    const char *name;
    unsigned kinds;
} pool_key;

enum { BOARD_KEYS = 10, CACHE_KEYS = 7, POOL_KEYS = 24, POOL_FIGURE_KEYS = 5, CAP_NAMES = 4 };

extern const figure_key board_keys[BOARD_KEYS];
extern const figure_key cache_keys[CACHE_KEYS];
extern const pool_key pool_keys[POOL_KEYS];
extern const figure_key pool_figure_keys[POOL_FIGURE_KEYS]; /* of KEY_RAM to KEY_FILL */
extern const char *const cap_names[CAP_NAMES];              /* after "none", name n is bit n - 1 */

extern const char *const region_names[REGIONS];

static inline size_t first_key_of(const board *target, const board_pool *memory)
{
    return memory == &target->flash ? KEY_FILL : 0;
}

/* A value as its key's parser takes it. */
short_text format_figure(const figure_key *key, double value);

#endif
