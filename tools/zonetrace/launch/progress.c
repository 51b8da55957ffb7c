#include "zonetrace/launch/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 40, NOT_SHOWN = -1 };

static int percent_shown = NOT_SHOWN;

void progress_show(const char *label, double share)
{
    const int percent = share < 1 ? (int)(share * 100) : 100;
    if (percent == percent_shown || !isatty(STDERR_FILENO)) {
        return;
    }
    percent_shown = percent;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < percent * BAR_WIDTH / 100 ? '#' : '-';
    }
    fprintf(stderr, "\r%s [%s] %3d%% ", label, bar, percent);
}

void progress_clear(void)
{
    if (percent_shown != NOT_SHOWN) {
        fputs("\r\033[K", stderr);
        percent_shown = NOT_SHOWN;
    }
}
