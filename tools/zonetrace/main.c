#include "common/support/command.h"
#include "common/support/memory.h"
#include "zonetrace/commands/commands.h"

static const command commands[] = {
    {"record", "Record a game's use of memory as a trace", record_command},
    {"run", "Play the game on given pools, and count what happens", live_command},
    {"check", "Find memory bugs that only a small heap would show", check_command},
    {"info", "Check a trace and say what it holds", info_command},
    {"export", "Write a trace as text", export_command},
    {"import", "Make a trace of a capture, a heap trace or another log", import_command},
};

int main(int argc, char **argv)
{
    static const command_set zonetrace = {
        .program = "zonetrace",
        .doc = "Record how a program uses memory, for zonereplay to try on any budget."
               "\vExit status: 0 on success; 1 if a run does not fit or a check finds a bug; 2 on "
               "bad usage or input.",
        .commands = commands,
        .count = COUNT_OF(commands),
    };
    return run_command(&zonetrace, argc, argv);
}
