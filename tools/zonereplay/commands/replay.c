/* zonereplay without a command: one budget, one screen. */
#include "common/report/report.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/limit_options.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/commands/view_options.h"

int replay_command(int argc, char **argv)
{
    g_auto(request) asked = {0};
    limits stated = {0};
    view_options views = {0};
    command_line line = {
        "[TRACE] POOLS\nCOMMAND [ARGUMENT...]",
        .doc = "Replay a recorded program on a memory budget, and say whether it fits and how long "
               "it stalls.\v"
               "POOLS is --pools or --board. Without TRACE, it takes the only .ztrace in this "
               "folder or, if there is none, the shipped doom1 trace.\n\n"
               "Exit status: 0 if the workload fits; 1 if it does not, or a limit is passed; 2 for "
               "bad usage or input.",
        .lists_commands = true};
    add_request_options(&line, &asked);
    add_limit_options(&line, &stated);
    add_view_options(&line, &views);
    parse_command_line(&line, argc, argv);
    check_view_options(&views);
    if (asked.json && view_takes_stdout(&views)) {
        exit_with_usage_error("--json needs stdout to itself; send the other output to a file");
    }

    failure why;
    g_auto(results) run = {0};
    const page_request wanted = {&asked.scope, &asked.config, &asked.board, &stated};
    if (!request_resolve(&asked, &why) || !replay_with_outputs(&views, &wanted, &run, &why)) {
        return report_failure(&why);
    }
    if (asked.json) {
        return limits_judge(&stated, &run, report_json(&run), stdout);
    }
    if (view_takes_stdout(&views)) {
        report_source(stderr, &run.run);
        return limits_judge(&stated, &run, NULL, stderr);
    }
    report_summary(stdout, &run);
    if (!all_fits(&run)) {
        puts("'zonereplay explain' with the same pools says what to change.");
    }
    return limits_judge(&stated, &run, NULL, stdout);
}
