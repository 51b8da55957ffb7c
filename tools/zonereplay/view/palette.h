/* What the colours of every picture mean. Neighbours differ in lightness as well as in hue, so
 * that they stay apart with any colour blindness and in grey. */
#ifndef ZONEKIT_VIEW_PALETTE_H
#define ZONEKIT_VIEW_PALETTE_H

#include "common/results/results.h"

typedef struct swatch {
    const char *label;
    uint32_t rgb;
} swatch;

typedef enum pool_use { USE_PINNED, USE_CACHED, USE_FREE, POOL_USES } pool_use;
typedef enum colouring { COLOUR_BY_TAG, COLOUR_BY_HEAT, COLOURINGS } colouring;

enum { HEAT_GRADES = 5 };

enum {
    RGB_INK = 0x1c2128,
    RGB_MUTED = 0x57606a,
    RGB_RULE = 0xb6bec7,
    RGB_FAILURE = 0xd55e00,
    RGB_FRAGMENTATION = 0xdba9cb
};

/* The parts of a RAM: each region, and then these. */
enum { RAM_SYSTEM = REGIONS, RAM_PINNED, RAM_UNPINNED, RAM_PARTS };
extern const swatch ram_swatches[RAM_PARTS];

typedef struct palette {
    const swatch *swatches;
    size_t count;
} palette;

extern const palette use_palette;    /* by pool_use */
extern const palette series_palette; /* for lines, one an allocator */
/* By stall_cause. It fills `swatches`, and points to them. */
palette stall_palette(const results *run, swatch swatches[STALL_CAUSES]);
/* By tag_class, and by heat grade. The last swatch of each is free memory. */
palette block_palette(colouring colours, const results *run);

/* Of a sim_block: 0 if it cost nothing, up to HEAT_GRADES - 1. */
uint8_t heat_grade(double heat, uint32_t bytes, bool of_misses);

#endif
