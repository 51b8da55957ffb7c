#include "zonereplay/commands/limit_options.h"

void add_limit_options(command_line *line, limits *stated)
{
    static const option_spec heading = {
        .help = "Limits, which give exit status 1 if passed (a range counts at its worst):",
        .group = 5};
    static const char *const arguments[] = {"TIME", "N", "SIZE"};
    add_options(line, &heading, 1);
    for (size_t kind = 0; kind < LIMIT_KINDS; kind++) {
        const limit_spec *limit = &limit_specs[kind];
        const option_spec spec = {limit->option,
                                  arguments[limit->unit],
                                  limit->help,
                                  .given = &stated->given[kind],
                                  .seconds =
                                      limit->unit == UNIT_SECONDS ? &stated->seconds[kind] : NULL,
                                  .size = limit->unit == UNIT_BYTES ? &stated->amount[kind] : NULL,
                                  .count = limit->unit == UNIT_COUNT ? &stated->amount[kind] : NULL,
                                  .most = INT64_MAX};
        add_options(line, &spec, 1);
    }
}
