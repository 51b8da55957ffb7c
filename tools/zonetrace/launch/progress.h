/* A progress bar on stderr, if that is a terminal. */
#ifndef ZONEKIT_LAUNCH_PROGRESS_H
#define ZONEKIT_LAUNCH_PROGRESS_H

/* `share` is 0 to 1. */
void progress_show(const char *label, double share);

/* Erases the bar, so that other text can be printed. */
void progress_clear(void);

#endif
