#include "zonereplay/view/palette.h"

#include "common/results/results.h"

enum { RGB_PINNED = 0x17457a, RGB_CACHED = 0xf0b13c, RGB_FREE = 0xf1f3f5 };

static const swatch uses[POOL_USES] = {
    {"pinned", RGB_PINNED}, {"cached", RGB_CACHED}, {"free", RGB_FREE}};

static const swatch stalls[STALL_CAUSES] = {
    {"slow RAM", 0x44aa99}, {"storage", 0x882255}, {"moves", 0xddcc77}};

static const swatch series[] = {{"", RGB_PINNED}, {"", 0xe69f00}, {"", 0x44aa99}, {"", 0x882255}};

static const swatch tags[TAG_CLASSES + 1] = {
    {"static", RGB_PINNED}, {"level", 0x4f9fd8}, {"cache", RGB_CACHED}, {"free", RGB_FREE}};

static const swatch heats[HEAT_GRADES + 1] = {{"untouched", 0xd3d8de},
                                              {"under 10", 0xf7b84b},
                                              {"under 100", 0xe5692f},
                                              {"under 1,000", 0xa32c61},
                                              {"1,000 or more accesses per K and frame", 0x320a5e},
                                              {"free", 0xffffff}};

const palette use_palette = {uses, COUNT_OF(uses)};
const palette stall_palette = {stalls, COUNT_OF(stalls)};
const palette series_palette = {series, COUNT_OF(series)};
const palette block_palettes[COLOURINGS] = {{tags, COUNT_OF(tags)}, {heats, COUNT_OF(heats)}};

uint8_t heat_grade(double accesses_per_frame, uint32_t bytes)
{
    const double per_k = accesses_per_frame * 1024 / bytes;
    return (uint8_t)((per_k > 0) + (per_k >= 10) + (per_k >= 100) + (per_k >= 1000));
}
