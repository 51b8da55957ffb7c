#include "common/board/options.h"

#include "common/support/command.h"

enum { OPTION_SET = 0x7000 };

static const struct argp_option option_table[] = {
    {"pools", 'p', "LIST", 0,
     "Pool sizes, fastest first, such as 576K,640K. K is 1024. 640K:8x sets a pool's cost against "
     "the first, and slow=640K its name. With --board, replaces the board's sizes",
     0},
    {"board", 'b', "NAME|FILE", 0,
     "A board profile: spresense, spresense-no-gnss, gba, esp32s3, teensy41 or your own .ini file",
     0},
    {"set", OPTION_SET, "KEY=VALUE", 0,
     "Override a figure: clock, pointer_size, storage.latency, storage.rate, frame.budget, "
     "frame.cycles, display.time, or POOL.size, .cycles, .read, .write, .read8 to .write32, .caps, "
     ".reserve, .exclusive. Repeatable",
     0},
    {0},
};

static void set_once(const char **slot, const char *value, const char *option)
{
    if (*slot) {
        exit_with_usage_error("%s is given twice", option);
    }
    *slot = value;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is argp's
static error_t parse_option(int key, char *value, struct argp_state *state)
{
    board_options *options = state->input;
    switch (key) {
    case 'p':
        set_once(&options->pools, value, "--pools");
        return 0;
    case 'b':
        set_once(&options->board, value, "--board");
        return 0;
    case OPTION_SET:
        if (options->setting_count == BOARD_SETTINGS_MAX) {
            exit_with_usage_error("--set is given more than %d times", BOARD_SETTINGS_MAX);
        }
        options->settings[options->setting_count++] = value;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp board_argp = {.options = option_table, .parser = parse_option};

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
    if (options->pools && !board_set_pools(target, options->pools, why)) {
        return fail_within(why, "--pools '%s'", options->pools);
    }
    for (size_t i = 0; i < options->setting_count; i++) {
        if (!board_set(target, options->settings[i], why)) {
            return fail_within(why, "--set");
        }
    }
    return true;
}
