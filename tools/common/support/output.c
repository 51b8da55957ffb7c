#include "common/support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"
#include "common/support/paths.h"

enum { LINK_DEPTH_MAX = 40 };

struct output {
    FILE *stream;
    char *path;      /* as the user gave it */
    char *target;    /* with links followed; NULL if written directly */
    char *temporary; /* NULL unless it exists */
    output *next;
};

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY_OF(file_identity) inputs;
static output *pending; /* those that have a target */

static bool is_input(const struct stat *file)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < inputs.count; i++) {
        found |= inputs.items[i].device == file->st_dev && inputs.items[i].inode == file->st_ino;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void output_protect_input(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && !is_input(&file)) {
        pthread_mutex_lock(&lock);
        ARRAY_PUSH(&inputs, (file_identity){file.st_dev, file.st_ino});
        pthread_mutex_unlock(&lock);
    }
}

static bool spares_inputs(const char *path, failure *why)
{
    struct stat file;
    if (stat(path, &file) == 0 && is_input(&file)) {
        return fail(why, "it is also an input");
    }
    return true;
}

static bool fail_with_errno(failure *why)
{
    return fail(why, "%s", strerror(errno));
}

static char *path_beside(const char *path, const char *name)
{
    return format_text("%.*s%s", (int)(path_base_name(path) - path), path, name);
}

/* As realpath(), but the file itself need not exist. NULL with errno set on failure. */
static char *resolve_target(const char *path)
{
    char *current = copy_text(path);
    char link[PATH_MAX];
    ssize_t length;
    for (int depth = 0;
         depth < LINK_DEPTH_MAX && (length = readlink(current, link, sizeof link - 1)) > 0;
         depth++) {
        link[length] = '\0';
        char *next = link[0] == '/' ? copy_text(link) : path_beside(current, link);
        free(current);
        current = next;
    }
    char *folder = path_beside(current, ".");
    char *real_folder = realpath(folder, NULL);
    char *target = real_folder ? format_text("%s/%s", real_folder, path_base_name(current)) : NULL;
    free(real_folder);
    free(folder);
    free(current);
    return target;
}

static bool claim_target(output *out, failure *why)
{
    bool taken = false;
    pthread_mutex_lock(&lock);
    for (const output *other = pending; other; other = other->next) {
        taken |= strcmp(other->target, out->target) == 0;
    }
    out->next = pending;
    pending = out;
    pthread_mutex_unlock(&lock);
    return !taken || fail(why, "it is named for two outputs");
}

static void release_target(const output *out)
{
    pthread_mutex_lock(&lock);
    for (output **link = &pending; *link; link = &(*link)->next) {
        if (*link == out) {
            *link = out->next;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool adopt_descriptor(output *out, int descriptor, failure *why)
{
    if (descriptor < 0) {
        return fail_with_errno(why);
    }
    out->stream = must_have(fdopen(descriptor, "w"));
    return true;
}

static bool open_temporary(output *out, mode_t mode, failure *why)
{
    out->target = resolve_target(out->path);
    if (!out->target) {
        return fail_with_errno(why);
    }
    if (!claim_target(out, why)) {
        return false;
    }
    out->temporary = path_beside(out->target, ".zonekit-XXXXXX");
    cleanup_add_path(out->temporary);
    const int descriptor = mkostemp(out->temporary, O_CLOEXEC);
    if (descriptor >= 0) {
        fchmod(descriptor, mode); /* file systems without modes refuse, which does no harm */
    }
    return adopt_descriptor(out, descriptor, why);
}

static bool names_descriptor(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

static bool open_stream(output *out, failure *why)
{
    if (strcmp(out->path, "-") == 0 || strcmp(out->path, "/dev/stdout") == 0) {
        fflush(stdout);
        return spares_inputs("/dev/stdout", why) &&
               adopt_descriptor(out, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), why);
    }
    struct stat file;
    if (stat(out->path, &file) != 0) {
        if (errno != ENOENT || !*out->path) {
            return fail_with_errno(why);
        }
        const mode_t mask = umask(S_IRWXG | S_IRWXO);
        umask(mask);
        return open_temporary(out, DEFFILEMODE & ~mask, why);
    }
    if (!spares_inputs(out->path, why)) {
        return false;
    }
    if (!S_ISREG(file.st_mode) || names_descriptor(out->path)) {
        return adopt_descriptor(out, open(out->path, O_WRONLY | O_APPEND | O_CLOEXEC), why);
    }
    if (access(out->path, W_OK) != 0) {
        return fail_with_errno(why);
    }
    return open_temporary(out, file.st_mode & ACCESSPERMS, why);
}

output *output_open(const char *path, failure *why)
{
    output *out = allocate(1, sizeof *out);
    out->path = copy_text(path);
    if (!open_stream(out, why)) {
        fail_within(why, "cannot write %s", path);
        output_discard(out);
        return NULL;
    }
    return out;
}

FILE *output_stream(const output *out)
{
    return out->stream;
}

static bool flush_stream(FILE *stream, failure *why)
{
    if (ferror(stream)) {
        fputc('\n', stream); /* stdio forgets the cause, so meet it again */
    }
    if (fflush(stream) != 0) {
        return fail_with_errno(why);
    }
    return !ferror(stream) || fail(why, "a write failed");
}

static bool put_in_place(output *out, failure *why)
{
    if (!flush_stream(out->stream, why)) {
        return false;
    }
    FILE *stream = out->stream;
    out->stream = NULL;
    if (fclose(stream) != 0) {
        return fail_with_errno(why);
    }
    if (!out->temporary) {
        return true;
    }
    /* An input may have been declared since the output was opened. */
    return spares_inputs(out->target, why) &&
           (rename(out->temporary, out->target) == 0 || fail_with_errno(why));
}

bool output_commit(output *out, failure *why)
{
    const bool placed = put_in_place(out, why) || fail_within(why, "cannot write %s", out->path);
    output_discard(out);
    return placed;
}

void output_discard(output *out)
{
    if (!out) {
        return;
    }
    if (out->stream) {
        fclose(out->stream);
    }
    if (out->temporary) {
        unlink(out->temporary);
        cleanup_forget_path(out->temporary);
    }
    release_target(out);
    free(out->temporary);
    free(out->target);
    free(out->path);
    free(out);
}

bool output_close(output *out, bool succeeded, failure *why)
{
    if (succeeded) {
        return output_commit(out, why);
    }
    output_discard(out);
    return false;
}

bool output_flush_stdout(failure *why)
{
    return flush_stream(stdout, why) || fail_within(why, "cannot write to standard output");
}
