#include "common/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"

enum { SIGNAL_STATUS_BASE = 128, EXEC_FAILED_STATUS = 127 };

/* Built before fork(), since the child of a threaded program may not allocate. */
static char **merge_environment(const char *const *additions)
{
    char **merged = g_get_environ();
    for (; additions && *additions; additions++) {
        g_auto(GStrv) parts = g_strsplit(*additions, "=", 2);
        merged = g_environ_setenv(merged, parts[0], parts[1], true);
    }
    return merged;
}

/* Sources first move above every target, so that one redirection cannot undo another. */
static bool redirect(const process_options *options, int *copies, int *report)
{
    int above = STDERR_FILENO + 1;
    for (size_t i = 0; i < options->redirect_count; i++) {
        above = MAX(above, options->redirects[i].to + 1);
    }
    *report = fcntl(*report, F_DUPFD_CLOEXEC, above);
    for (size_t i = 0; i < options->redirect_count; i++) {
        copies[i] = fcntl(options->redirects[i].from, F_DUPFD_CLOEXEC, above);
    }
    close(STDIN_FILENO);
    bool done = open("/dev/null", O_RDONLY) == STDIN_FILENO;
    for (size_t i = 0; done && i < options->redirect_count; i++) {
        done = dup2(copies[i], options->redirects[i].to) >= 0;
    }
    return done;
}

static _Noreturn void become_child(const process_options *options, char **environment, int *copies,
                                   int report, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        redirect(options, copies, &report) && (!options->folder || chdir(options->folder) == 0)) {
        execvpe(options->argv[0], (char *const *)options->argv, environment);
    }
    const int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? EXIT_FAILURE : EXEC_FAILED_STATUS);
}

/* Returns 0, or the errno of the step that failed. A successful exec closes the pipe unwritten. */
static int launch(process *child, const process_options *options)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    g_auto(GStrv) environment = merge_environment(options->environment);
    g_autofree int *copies = allocate(options->redirect_count, sizeof *copies);
    const pid_t parent = getpid();
    const pid_t id = fork();
    if (id == 0) {
        become_child(options, environment, copies, report[1], parent);
    }
    int cause = id < 0 ? errno : 0;
    close(report[1]);
    if (id > 0) {
        setpgid(id, id); /* on both sides, so that the group exists whichever runs first */
        cleanup_add_process_group(id);
        child->id = id;
        if (TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0) {
            process_kill(child);
        }
    }
    close(report[0]);
    return cause;
}

bool process_start(process *child, const process_options *options, failure *why)
{
    *child = (process){.name = options->argv[0]};
    const int cause = launch(child, options);
    if (cause != 0) {
        fail(why, "cannot run %s: %s", child->name, strerror(cause));
        errno = cause;
    }
    return cause == 0;
}

bool process_wait(process *child, int *status, failure *why)
{
    /* The leader stays a zombie until its group is killed, so its id cannot have been reused. */
    siginfo_t end = {0};
    if (TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->id, &end, WEXITED | WNOWAIT)) != 0) {
        return fail(why, "cannot wait for %s: %s", child->name, strerror(errno));
    }
    process_kill(child);
    const bool exited = end.si_code == CLD_EXITED;
    if (status) {
        *status = exited ? end.si_status : SIGNAL_STATUS_BASE + end.si_status;
    }
    if (!exited) {
        return fail(why, "%s died of signal %d (%s)", child->name, end.si_status,
                    strsignal(end.si_status));
    }
    return end.si_status == 0 || fail(why, "%s exited with status %d", child->name, end.si_status);
}

bool process_has_ended(const process *child)
{
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)child->id, &end, WEXITED | WNOWAIT | WNOHANG) != 0 ||
           end.si_pid != 0;
}

void process_kill(process *child)
{
    if (child->id > 0) {
        kill(-child->id, SIGKILL);
        cleanup_forget_process_group(child->id);
        (void)TEMP_FAILURE_RETRY(waitpid(child->id, NULL, 0));
        child->id = 0;
    }
}
