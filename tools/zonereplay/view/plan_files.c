#include "zonereplay/view/plan_files.h"

#include "zonereplay/view/plan_writers.h"

const char *plan_file_name(plan_file file)
{
    static const char *const names[PLAN_FILES] = {"zonekit_plan.h", "zonekit_plan.ld",
                                                  "zonekit_plan.hints", "zonekit_plan.lf"};
    return names[file];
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
