#include "common/support/lines.h"
#include "doom/engine/demo_header.h"
#include "doom/wad/wad.h"

enum {
    VERSION_1_9 = 109,
    OLDEST_STATED_VERSION = 104,
    VERSION_LONGTICS = 111, /* "1.91", whose turns take two bytes */
    COMMAND_SIZE = 4,
    END_MARK = 0x80,
    TICS_MAX = 35 * 60 * 60 * 24
};

static bool check_version(unsigned version, failure *why)
{
    if (demo_is_before_1_4(version)) {
        return fail(why, "the demo is of a DOOM version before 1.4; the engine plays 1.9");
    }
    if (version < OLDEST_STATED_VERSION || version > VERSION_LONGTICS) {
        return fail(why, "not a demo of DOOM 1.9: its version byte is %u, not %d or %d", version,
                    VERSION_1_9, VERSION_LONGTICS);
    }
    return version == VERSION_1_9 || version == VERSION_LONGTICS ||
           fail(why, "the demo is of DOOM version 1.%u; the engine plays 1.9", version - 100);
}

bool demo_check_stream(FILE *file, demo_summary *summary, failure *why)
{
    demo_header header;
    if (fread(&header, sizeof header, 1, file) != 1) {
        return fail(why, "not a demo: it is shorter than a demo's header");
    }
    if (!check_version(header.version, why)) {
        return false;
    }
    if (header.skill > DEMO_HARDEST_SKILL || header.map == 0 ||
        header.console_player >= DEMO_PLAYERS_MAX || !header.playing[header.console_player]) {
        return fail(why, "the demo is damaged: its skill, map or player is impossible");
    }
    uint32_t players = 0;
    for (size_t i = 0; i < DEMO_PLAYERS_MAX; i++) {
        players += header.playing[i] != 0;
    }
    const size_t command_size = COMMAND_SIZE + (header.version == VERSION_LONGTICS);
    uint32_t commands = 0;
    for (; getc(file) != END_MARK; commands++) {
        uint8_t rest[COMMAND_SIZE];
        if (fread(rest, command_size - 1, 1, file) != 1) {
            return fail(why, "the demo is cut short: it has no end mark");
        }
        if (commands >= players * TICS_MAX) {
            return fail(why, "the demo is longer than the limit of 24 hours");
        }
    }
    if (summary) {
        *summary = (demo_summary){header.skill, header.episode, header.map, commands / players};
    }
    return true;
}

bool demo_check(const char *path, demo_summary *summary, failure *why)
{
    FILE *file = input_open(path, why);
    return file && input_close(file, demo_check_stream(file, summary, why), path, why);
}
