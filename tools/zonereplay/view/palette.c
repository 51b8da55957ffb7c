#include "zonereplay/view/palette.h"

#include "common/report/report.h"

enum { RGB_PINNED = 0x17457a, RGB_CACHED = 0xf0b13c, RGB_FREE = 0xf1f3f5 };

static const swatch uses[POOL_USES] = {
    {"pinned", RGB_PINNED}, {"cached", RGB_CACHED}, {"free", RGB_FREE}};

static const uint32_t stall_colours[STALL_CAUSES] = {0x44aa99, 0x882255, 0xddcc77, 0x332288,
                                                     0x88ccee};

static const swatch series[] = {{"", RGB_PINNED}, {"", 0xe69f00}, {"", 0x44aa99}, {"", 0x882255}};

static const swatch tags[TAG_CLASSES + 1] = {
    {"static", RGB_PINNED}, {"level", 0x4f9fd8}, {"cache", RGB_CACHED}, {"free", RGB_FREE}};

static const swatch heats[HEAT_GRADES + 1] = {{"untouched", 0xd3d8de},
                                              {"under 10", 0xf7b84b},
                                              {"under 100", 0xe5692f},
                                              {"under 1,000", 0xa32c61},
                                              {"1,000 or more accesses per K and frame", 0x320a5e},
                                              {"free", 0xffffff}};

static const swatch miss_heats[HEAT_GRADES + 1] = {{"untouched", 0xd3d8de},
                                                   {"under 1", 0xf7b84b},
                                                   {"under 8", 0xe5692f},
                                                   {"under 32", 0xa32c61},
                                                   {"32 or more misses per K and frame", 0x320a5e},
                                                   {"free", 0xffffff}};

const swatch ram_swatches[RAM_PARTS] = {{"code", 0x882255},
                                        {"constants", 0xdba9cb},
                                        {"static data", 0x117733},
                                        {"C heap", 0x88ccee},
                                        {"stack", 0x332288},
                                        {"system", RGB_RULE},
                                        {"zone, pinned at its peak", RGB_PINNED},
                                        {"rest of the zone", RGB_CACHED}};

const palette use_palette = {uses, COUNT_OF(uses)};
const palette series_palette = {series, COUNT_OF(series)};

palette stall_palette(const results *run, swatch swatches[STALL_CAUSES])
{
    for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
        swatches[cause] = (swatch){report_part_label(run, cause), stall_colours[cause]};
    }
    return (palette){swatches, STALL_CAUSES};
}

palette block_palette(colouring colours, const results *run)
{
    if (colours == COLOUR_BY_TAG) {
        return (palette){tags, COUNT_OF(tags)};
    }
    return (palette){board_has_caches(&run->board) ? miss_heats : heats, COUNT_OF(heats)};
}

uint8_t heat_grade(double heat, uint32_t bytes, bool of_misses)
{
    static const double floors[2][HEAT_GRADES - 2] = {{10, 100, 1000}, {1, 8, 32}};
    const double *from = floors[of_misses];
    const double per_k = heat * 1024 / bytes;
    return (uint8_t)((per_k > 0) + (per_k >= from[0]) + (per_k >= from[1]) + (per_k >= from[2]));
}
