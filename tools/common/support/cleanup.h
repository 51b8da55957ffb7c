/* What must not outlive the program: temporary files, scratch folders and child processes.
 * They are removed at exit() and on SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE. All but the last
 * also print their cause, and the program then dies of the signal. Thread-safe. */
#ifndef ZONEKIT_SUPPORT_CLEANUP_H
#define ZONEKIT_SUPPORT_CLEANUP_H

#include <sys/types.h>

#include "common/support/error.h"

/* Installs the handlers. The functions below, and run_command(), call it themselves. */
void cleanup_install(void);

/* `path` is a file or a whole folder, and must stay valid until it is forgotten. */
void cleanup_add_path(const char *path);
void cleanup_forget_path(const char *path);

void cleanup_add_process_group(pid_t leader);
void cleanup_forget_process_group(pid_t leader);

/* Makes a private folder under TMPDIR and returns its path; NULL on failure. */
char *scratch_folder_create(failure *why);
/* Removes the folder with all that it holds, and frees `path`. Ignores NULL. */
void scratch_folder_remove(char *path);

#endif
