/* zonereplay without a command: one budget, one screen. */
#include "common/report/report.h"
#include "common/support/command.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/limits.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/view.h"

typedef struct replay_options {
    request asked;
    limits stated;
    view_options views;
} replay_options;

static error_t parse_option(int key, char *text __attribute__((unused)), struct argp_state *state)
{
    replay_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->asked;
        state->child_inputs[1] = &options->stated;
        state->child_inputs[2] = &options->views;
    }
    return ARGP_ERR_UNKNOWN;
}

static int report(const replay_options *options, const results *run)
{
    if (options->asked.json) {
        json_t *document = report_json(run);
        const int status = limits_judge(&options->stated, run, document, stdout);
        report_print_json(stdout, document);
        return status;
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
    static const struct argp_child children[] = {
        {&request_argp, 0, NULL, 0}, {&limits_argp, 0, NULL, 0}, {&view_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "[TRACE] POOLS\nCOMMAND [ARGUMENT...]",
        .doc = "Replay a recorded program on a memory budget, and say whether it fits and how long "
               "it stalls.\v"
               "POOLS is --pools or --board. Without TRACE, it takes the only .ztrace in this "
               "folder or, if there is none, the shipped doom1 trace.\n\n"
               "Exit status: 0 if the workload fits; 1 if it does not, or a limit is passed; 2 for "
               "bad usage or input.",
        .children = children,
        .help_filter = command_list_filter};
    replay_options options = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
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
