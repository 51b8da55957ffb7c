/* Child processes, started without a shell. Each leads its own process group, which is killed when
 * the child is waited for or when this program ends in any way. */
#ifndef ZONEKIT_SUPPORT_PROCESS_H
#define ZONEKIT_SUPPORT_PROCESS_H

#include <sys/types.h>

#include "common/support/error.h"

/* The child gets our descriptor `from` as its `to`. Open descriptors with O_CLOEXEC. */
typedef struct process_redirect {
    int from;
    int to;
} process_redirect;

typedef struct process_options {
    const char *const *argv;           /* ends with NULL; argv[0] is looked up in PATH */
    const char *const *environment;    /* "NAME=value" additions, ending with NULL; optional */
    const char *folder;                /* to run in; optional. argv[0] is resolved from there */
    const process_redirect *redirects; /* otherwise stdin is /dev/null, and the rest is ours */
    size_t redirect_count;
} process_options;

typedef struct process {
    pid_t id; /* 0 once it has been waited for */
    const char *name;
} process;

/* Fails with "cannot run NAME: cause" if the program is missing, and leaves the cause in errno.
 * The child is killed if the calling thread ends. */
bool process_start(process *child, const process_options *options, failure *why);

/* Waits for the child. True if it exited with 0; otherwise the cause names its status or signal.
 * `status`, if given, receives the exit status, or 128 plus the signal. */
bool process_wait(process *child, int *status, failure *why);

/* Whether process_wait() would return at once. */
bool process_has_ended(const process *child);

/* Kills the child and its group, and waits. Does nothing if it has been waited for. */
void process_kill(process *child);

#endif
