#include "zonereplay/view/plan_files.h"

#include <string.h>

#include "zonereplay/view/plan_writers.h"

const char *plan_file_name(plan_file file)
{
    static const char *const names[PLAN_FILES] = {"zonekit_plan.h", "zonekit_plan.ld",
                                                  "zonekit_plan.hints", "zonekit_plan.lf"};
    return names[file];
}

bool plan_can_name_pools(const board *target, failure *why)
{
    if (target->sdk.value == SDK_ESP_IDF && (target->pool_count > 2 || board_home(target, REGION_DATA) != 0)) {
        return fail(why, "ESP-IDF has SRAM and then PSRAM; for other pools, give --set sdk=none");
    }
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        bool is_taken = strcmp(pool_identifier(pool).text, LOAD_REGION) == 0;
        for (const board_pool *other = target->pools; other < pool; other++) {
            is_taken |= strcmp(pool_identifier(pool).text, pool_identifier(other).text) == 0;
        }
        if (is_taken) {
            return fail(why,
                        "pool '%s' would be zonekit_%s to the linker, which is taken; rename it",
                        pool->name, pool_identifier(pool).text);
        }
    }
    return true;
}

void plan_write(FILE *out, plan_file file, const ram_plan *found, const char *origin)
{
    if (file == PLAN_HEADER) {
        write_plan_header(out, found, origin);
    } else if (file == PLAN_FRAGMENT) {
        write_ld_fragment(out, found);
    } else if (file == PLAN_IDF_FRAGMENT) {
        write_idf_fragment(out, found);
    } else {
        hints_write(out, origin, found->hints.noted, found->hints.table.count);
    }
}
