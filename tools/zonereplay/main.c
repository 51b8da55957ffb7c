#include "common/support/command.h"
#include "common/support/memory.h"
#include "zonereplay/commands/commands.h"

static const command commands[] = {
    {"fit", "Find the smallest budget, overall and for each map", fit_command},
    {"sweep", "Tabulate stall and loads against budget or split", sweep_command},
    {"compare", "Put allocators, budgets or traces side by side", compare_command},
    {"deadlines", "List the frames whose stall passes a deadline, and why", deadlines_command},
    {"explain", "Say why it fails or stalls, and what to change", explain_command},
    {"tune", "Learn placement hints from traces", tune_command},
    {"plan", "Divide the board's RAM, and write what the firmware needs", plan_command},
};

int main(int argc, char **argv)
{
    const command_set set = {.program = "zonereplay",
                             .commands = commands,
                             .count = COUNT_OF(commands),
                             .fallback = replay_command};
    return run_command(&set, argc, argv);
}
