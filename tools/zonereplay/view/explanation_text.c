#include "zonereplay/view/reports.h"

void explanation_print(const explanation *found, const board_options *typed)
{
    const results *run = &found->run;
    prose out = {.text = stdout};
    report_heading(stdout, run);
    if (run->fits) {
        report_slow_card(stdout, run);
    }
    report_assumptions(stdout, run);
    report_outcome(stdout, run);
    putchar('\n');
    if (run->fits) {
        costs_print(&out, found);
        worst_frames_print(&out, run);
        culprits_print(&out, found);
    } else {
        failure_print(&out, run, &found->heap, &found->floor);
    }
    peak_print(&out, &found->floor);
    cuts_print(&out, found);
    advice_print(&out, found, typed);
}
