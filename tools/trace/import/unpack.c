#include "trace/import/unpack.h"

#include <archive.h>
#include <errno.h>

#include "common/support/memory.h"

typedef struct unpacker {
    struct archive *archive;
    failure *damage;
    bool ended;
} unpacker;

static const char *cause_of(struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    return cause != NULL ? cause : "it ends too soon";
}

static ssize_t read_content(void *cookie, char *buffer, size_t size)
{
    unpacker *self = cookie;
    const ssize_t count = self->ended ? 0 : archive_read_data(self->archive, buffer, size);
    if (count >= 0) {
        return count;
    }
    if (archive_filter_code(self->archive, 0) == ARCHIVE_FILTER_NONE) {
        errno = archive_errno(self->archive);
        return -1;
    }
    self->ended = true;
    fail(self->damage, "the compressed data is damaged or cut short (%s)", cause_of(self->archive));
    return 0;
}

static int close_content(void *cookie)
{
    unpacker *self = cookie;
    archive_read_free(self->archive);
    free(self);
    return 0;
}

FILE *unpack_open(FILE *file, failure *damage, failure *why)
{
    struct archive *archive = must_have(archive_read_new());
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    struct archive_entry *entry = NULL;
    int status = archive_read_open_FILE(archive, file);
    status = status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF) {
        fail(why, "the file is damaged or cut short (%s)", cause_of(archive));
        archive_read_free(archive);
        return NULL;
    }
    damage->text[0] = '\0';
    unpacker *self = allocate(1, sizeof *self);
    *self = (unpacker){archive, damage, .ended = status == ARCHIVE_EOF};
    return must_have(fopencookie(
        self, "r", (cookie_io_functions_t){.read = read_content, .close = close_content}));
}
