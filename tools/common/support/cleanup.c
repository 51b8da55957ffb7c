/* Everything that a signal handler reaches here is lock-free and calls only the kernel. */
#include "common/support/cleanup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/memory.h"

enum { SLOTS = 256 };

static atomic_uintptr_t paths[SLOTS];
static atomic_uintptr_t groups[SLOTS];
static pid_t installer; /* a forked copy must not clean up after its parent */

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static bool replace_slot(atomic_uintptr_t *slots, uintptr_t old, uintptr_t new)
{
    for (size_t i = 0; i < SLOTS; i++) {
        uintptr_t expected = old;
        if (atomic_compare_exchange_strong(&slots[i], &expected, new)) {
            return true;
        }
    }
    return false;
}

static void take_slot(atomic_uintptr_t *slots, uintptr_t value)
{
    static const failure crowded = {"too many temporary files or child processes at once"};
    cleanup_install();
    if (!replace_slot(slots, 0, value)) {
        exit(report_failure(&crowded));
    }
}

/* nftw() allocates, so it cannot serve a signal handler. */
static void remove_tree(int parent, const char *name) // NOLINT(misc-no-recursion)
{
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        unlinkat(parent, name, 0);
        return;
    }
    _Alignas(struct dirent64) char entries[1024];
    ssize_t length;
    while ((length = getdents64(folder, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
                remove_tree(folder, entry->d_name);
            }
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void clean_up(void)
{
    if (getpid() != installer) {
        return;
    }
    for (size_t i = 0; i < SLOTS; i++) {
        const pid_t leader = (pid_t)atomic_exchange(&groups[i], 0);
        if (leader > 0) {
            kill(-leader, SIGKILL);
            waitpid(leader, NULL, 0);
        }
    }
    for (size_t i = 0; i < SLOTS; i++) {
        const char *path = (const char *)atomic_exchange(&paths[i], 0);
        if (path) {
            remove_tree(AT_FDCWD, path);
        }
    }
}

static bool say(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void die_of(int number)
{
    clean_up();
    if (number != SIGPIPE && getpid() == installer) {
        (void)(say(isatty(STDERR_FILENO) ? "\n" : "") && say(program_invocation_short_name) &&
               say(number == SIGINT ? ": interrupted\n" : ": stopped by a signal\n"));
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void install_once(void)
{
    installer = getpid();
    atexit(clean_up);
    struct sigaction action = {.sa_handler = die_of};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction previous;
        sigaction(fatal_signals[i], NULL, &previous);
        if (previous.sa_handler != SIG_IGN) { /* as under nohup */
            sigaction(fatal_signals[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, as on a full disk */
}

void cleanup_install(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_once);
}

void cleanup_add_path(const char *path)
{
    take_slot(paths, (uintptr_t)path);
}

void cleanup_forget_path(const char *path)
{
    replace_slot(paths, (uintptr_t)path, 0);
}

void cleanup_add_process_group(pid_t leader)
{
    take_slot(groups, (uintptr_t)leader);
}

void cleanup_forget_process_group(pid_t leader)
{
    replace_slot(groups, (uintptr_t)leader, 0);
}

char *scratch_folder_create(failure *why)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/') {
        parent = P_tmpdir;
    }
    char *path = format_text("%s/zonekit-XXXXXX", parent);
    if (!mkdtemp(path)) {
        fail(why, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
        free(path);
        return NULL;
    }
    cleanup_add_path(path);
    return path;
}

void scratch_folder_remove(char *path)
{
    if (path) {
        remove_tree(AT_FDCWD, path);
        cleanup_forget_path(path);
        free(path);
    }
}
