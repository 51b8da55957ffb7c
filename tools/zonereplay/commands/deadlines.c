/* zonereplay deadlines: which frames stall for longer than a deadline, and why. */
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/limit_options.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

enum { DEFAULT_TOP = 20, TOP_MAX = 1000000 };

int deadlines_command(int argc, char **argv)
{
    g_auto(request) asked = {0};
    limits stated = {0};
    late_frames late = {.top = DEFAULT_TOP};
    const option_spec own[] = {{"top", "N", "List the N worst spells of late frames (default 20)",
                                .group = -1, .count = &late.top, .least = 1, .most = TOP_MAX}};
    command_line line = {
        "[TRACE] POOLS",
        .doc = "List the frames of play whose stall passes a deadline, and why.\v"
               "The deadline is --deadline, or else the board's frame budget. Late frames change "
               "the exit status only with --max-late-frames."};
    add_request_options(&line, &asked);
    add_limit_options(&line, &stated);
    ADD_OPTIONS(&line, own);
    parse_command_line(&line, argc, argv);

    failure why;
    g_auto(results) run = {0};
    const bool ok =
        request_resolve(&asked, &why) &&
        find_late_frames(&late, &asked.scope, &asked.config, &run, &why) &&
        (run.board.frame_budget.value > 0 ||
         fail(&why,
              "the board has no frame budget for this program; give --deadline, such as 3.7ms")) &&
        limits_apply_to(&stated, &run, &why);
    if (ok && !asked.json) {
        late_frames_print(&late, &run);
    }
    const int status =
        ok ? limits_judge(&stated, &run, asked.json ? late_frames_json(&late, &run) : NULL, stdout)
           : report_failure(&why);
    free(late.spells.items);
    return status;
}
