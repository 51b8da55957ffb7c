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
};

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY_OF(file_identity) inputs;
static GSList *targets; /* of the outputs that are open */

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
    g_autofree char *current = g_strdup(path);
    char link[PATH_MAX];
    ssize_t length;
    for (int depth = 0;
         depth < LINK_DEPTH_MAX && (length = readlink(current, link, sizeof link - 1)) > 0;
         depth++) {
        link[length] = '\0';
        char *next = link[0] == '/' ? g_strdup(link) : path_beside(current, link);
        free(current);
        current = next;
    }
    g_autofree char *folder = path_beside(current, ".");
    g_autofree char *real_folder = realpath(folder, NULL);
    return real_folder ? format_text("%s/%s", real_folder, path_base_name(current)) : NULL;
}

static bool claim_target(output *out, failure *why)
{
    pthread_mutex_lock(&lock);
    const bool taken = g_slist_find_custom(targets, out->target, (GCompareFunc)strcmp) != NULL;
    targets = g_slist_prepend(targets, out->target);
    pthread_mutex_unlock(&lock);
    return !taken || fail(why, "it is named for two outputs");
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
    if (path_is_stdout(out->path)) {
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

static bool cannot_write(const output *out, failure *why)
{
    return fail_within(why, "cannot write %s", out->path);
}

output *output_open(const char *path, failure *why)
{
    output *out = allocate(1, sizeof *out);
    out->path = g_strdup(path);
    if (!open_stream(out, why)) {
        cannot_write(out, why);
        output_discard(out);
        return NULL;
    }
    return out;
}

bool output_open_if_named(output **out, const char *path, failure *why)
{
    *out = path ? output_open(path, why) : NULL;
    return *out || !path;
}

FILE *output_stream(const output *out)
{
    return out ? out->stream : NULL;
}

static bool flush_stream(FILE *stream, failure *why)
{
    if (ferror(stream)) {
        fputc('\n', stream); /* stdio has lost errno, so make the write fail again */
    }
    if (fflush(stream) != 0) {
        return fail_with_errno(why);
    }
    return !ferror(stream) || fail(why, "a write failed");
}

static bool put_in_place(output *out, failure *why)
{
    if (fclose(g_steal_pointer(&out->stream)) != 0) {
        return fail_with_errno(why);
    }
    if (!out->temporary) {
        return true;
    }
    /* An input may have been declared since the output was opened. */
    return spares_inputs(out->target, why) &&
           (rename(out->temporary, out->target) == 0 || fail_with_errno(why));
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
    pthread_mutex_lock(&lock);
    targets = g_slist_remove(targets, out->target);
    pthread_mutex_unlock(&lock);
    free(out->temporary);
    free(out->target);
    free(out->path);
    free(out);
}

bool output_close(output *out, bool succeeded, failure *why)
{
    return output_close_all(&out, 1, succeeded, why);
}

bool output_close_all(output *const *outs, size_t count, bool succeeded, failure *why)
{
    for (size_t i = 0; succeeded && i < count; i++) {
        succeeded = !outs[i] || flush_stream(outs[i]->stream, why) || cannot_write(outs[i], why);
    }
    for (size_t i = 0; i < count; i++) {
        succeeded =
            succeeded && (!outs[i] || put_in_place(outs[i], why) || cannot_write(outs[i], why));
        output_discard(outs[i]);
    }
    return succeeded;
}

bool output_flush_stdout(failure *why)
{
    return flush_stream(stdout, why) || fail_within(why, "cannot write to standard output");
}
