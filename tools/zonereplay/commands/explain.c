/* zonereplay explain: why a budget fails or stalls, and what to change. */
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

int explain_command(int argc, char **argv)
{
    g_auto(request) asked = {0};
    command_line line = {"[TRACE] POOLS",
                         .doc = "Say why a budget fails or stalls, and what to change.\v"
                                "Each piece of advice has been replayed, and comes with the "
                                "command that shows its gain."};
    add_request_options(&line, &asked);
    parse_command_line(&line, argc, argv);

    failure why;
    g_auto(explanation) found = {0};
    if (!request_resolve(&asked, &why) || !explain(&found, &asked.scope, &asked.config, &why)) {
        return report_failure(&why);
    }
    if (asked.json) {
        report_print_json(stdout, explanation_json(&found, &asked.board));
    } else {
        explanation_print(&found, &asked.board);
    }
    return results_exit_status(&found.run);
}
