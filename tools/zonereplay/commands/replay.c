/* zonereplay without a command: one budget, one screen. */
#include "common/report/report.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/limits.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/commands/view_options.h"

typedef struct replay_options {
    request asked;
    limits stated;
    view_options views;
} replay_options;

static int report(const replay_options *options, const results *run)
{
    if (options->asked.json) {
        return limits_judge(&options->stated, run, report_json(run), stdout);
    }
    if (view_takes_stdout(&options->views)) {
        report_source(stderr, &run->run);
        return limits_judge(&options->stated, run, NULL, stderr);
    }
    report_summary(stdout, run);
    if (!run->fits) {
        puts("'zonereplay explain' with the same pools says what to change.");
    }
    return limits_judge(&options->stated, run, NULL, stdout);
}

int replay_command(int argc, char **argv)
{
    replay_options options = {0};
    command_line line = {
        "[TRACE] POOLS\nCOMMAND [ARGUMENT...]",
        .doc = "Replay a recorded program on a memory budget, and say whether it fits and how long "
               "it stalls.\v"
               "POOLS is --pools or --board. Without TRACE, it takes the only .ztrace in this "
               "folder or, if there is none, the shipped doom1 trace.\n\n"
               "Exit status: 0 if the workload fits; 1 if it does not, or a limit is passed; 2 for "
               "bad usage or input.",
        .lists_commands = true};
    add_request_options(&line, &options.asked);
    add_limit_options(&line, &options.stated);
    add_view_options(&line, &options.views);
    parse_command_line(&line, argc, argv);
    check_view_options(&options.views);
    if (options.asked.json && view_takes_stdout(&options.views)) {
        exit_with_usage_error("--json needs stdout to itself; send the other output to a file");
    }

    request *asked = &options.asked;
    failure why;
    results run = {0};
    const bool ok = request_resolve(asked, &why) &&
                    view_replay(&options.views, &asked->scope, &asked->config, &run, &why) &&
                    limits_apply_to(&options.stated, &run, &why);
    const int status = ok ? report(&options, &run) : report_failure(&why);
    results_free(&run);
    request_free(asked);
    return status;
}
