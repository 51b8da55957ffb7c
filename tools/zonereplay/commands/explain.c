/* zonereplay explain: why a budget fails or stalls, and what to change. */
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

int explain_command(int argc, char **argv)
{
    request asked = {0};
    command_line line = {"[TRACE] POOLS",
                         .doc = "Say why a budget fails or stalls, and what to change.\v"
                                "Each piece of advice has been replayed, and comes with the "
                                "command that shows its gain."};
    add_request_options(&line, &asked);
    parse_command_line(&line, argc, argv);

    failure why;
    explanation found = {0};
    const bool ok =
        request_resolve(&asked, &why) && explain(&found, &asked.scope, &asked.config, &why);
    if (ok && asked.json) {
        report_print_json(stdout, explanation_json(&found, &asked.board));
    } else if (ok) {
        explanation_print(&found, &asked.board);
    }
    const int status = ok ? results_exit_status(&found.run) : report_failure(&why);
    explanation_free(&found);
    request_free(&asked);
    return status;
}
