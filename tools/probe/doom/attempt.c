#include "probe/doom/attempt.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe/channel.h"

bool attempt_map(const char *map)
{
    probe_flush();
    fflush(stdout);
    const pid_t copy = fork();
    if (copy == 0) {
        probe_hold();
        return true;
    }
    int status = 0;
    if (copy < 0 || waitpid(copy, &status, 0) < 0) {
        probe_abort("cannot start a process for %s: %s", map, strerror(errno));
    }
    if (status == 0) {
        _exit(EXIT_SUCCESS); /* the copy has finished the run */
    }
    probe_interject(WIRE_SKIPPED, WIFSIGNALED(status) ? (uint32_t)WTERMSIG(status) : 0, map);
    return false;
}
