#include "common/board/options.h"

option_spec mapped_option(board_options *given)
{
    return (option_spec){"mapped", NULL, "Use lumps in place, in the board's memory-mapped flash",
                         .given = &given->mapped};
}

option_spec malloc_in_zone_option(board_options *given)
{
    return (option_spec){"malloc-in-zone", NULL,
                         "Take malloc()'s blocks from the zone too, as the malloc adapter does",
                         .given = &given->malloc_in_zone};
}

void add_board_options(command_line *line, board_options *given)
{
    const option_spec table[] = {
        {"pools", "LIST",
         "Pool sizes, fastest first, such as 576K,640K. K is 1024. 640K:8x sets a pool's cost "
         "against the first, and slow=640K its name. With --board, replaces the board's sizes",
         'p', .text = &given->pools, .if_twice = "is given twice"},
        {"board", "NAME|FILE",
         "A board profile: spresense, spresense-no-gnss, gba, esp32, esp32s3, rp2350, stm32h7, "
         "teensy41 or your own .ini file",
         'b', .text = &given->board, .if_twice = "is given twice"},
        {"set", "KEY=VALUE",
         "Override any figure of a board, such as clock, storage.rate, psram.size, slow.cycles, "
         "flash.cycles or cache.size. Repeatable",
         .list = given->settings, .listed = &given->setting_count, .most = BOARD_SETTINGS_MAX},
        mapped_option(given),
        malloc_in_zone_option(given)};
    ADD_OPTIONS(line, table);
}

bool board_from_options(board *target, const board_options *options, bool pools_needed,
                        failure *why)
{
    board_default(target);
    if (pools_needed && !options->board && !options->pools) {
        return fail(why, "no pools given: try --pools 576K,640K or --board spresense");
    }
    if (options->board && !board_load(target, options->board, why)) {
        return false;
    }
    if (options->pools &&
        !(board_set_pools(target, options->pools, why) && board_check(target, why))) {
        return fail_within(why, "--pools '%s'", options->pools);
    }
    for (size_t i = 0; i < options->setting_count; i++) {
        if (!board_set(target, options->settings[i], why)) {
            return fail_within(why, "--set");
        }
    }
    if (!board_check(target, why)) {
        return fail_within(why, "--set");
    }
    return !options->mapped || board_require_flash(target, why) || fail_within(why, "--mapped");
}
