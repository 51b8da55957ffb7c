#include "trace/import/unpack.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "common/support/memory.h"

enum { CHUNK_BYTES = 1 << 16, GZIP_ONLY = 16 + MAX_WBITS, UTF8_BYTES_MAX = 3 };

typedef struct unpacker unpacker;

/* Takes some of `input` and adds to `output`. Returns the cause of any damage. */
typedef const char *decoder(unpacker *self, ZSTD_outBuffer *output);

struct unpacker {
    FILE *file;
    packing *found;
    decoder *decode;
    ZSTD_inBuffer input;
    bool is_midway; /* in a gzip member or a zstd frame */
    bool is_big_endian;
    z_stream gzip;
    ZSTD_DStream *zstd;
    unsigned char chunk[CHUNK_BYTES];
};

static const char *copy_plain(unpacker *self, ZSTD_outBuffer *output)
{
    output->pos = MIN(output->size, self->input.size - self->input.pos);
    memcpy(output->dst, self->chunk + self->input.pos, output->pos);
    self->input.pos += output->pos;
    return NULL;
}

/* As PowerShell saves a console's output. A chunk holds whole units; a surrogate becomes '?'. */
static const char *decode_utf16(unpacker *self, ZSTD_outBuffer *output)
{
    ZSTD_inBuffer *input = &self->input;
    for (; input->pos + 1 < input->size && output->pos + UTF8_BYTES_MAX <= output->size;
         input->pos += 2) {
        const unsigned char *pair = self->chunk + input->pos;
        const gunichar unit =
            (gunichar)(pair[self->is_big_endian] | pair[!self->is_big_endian] << 8);
        output->pos += (size_t)g_unichar_to_utf8(g_unichar_validate(unit) ? unit : '?',
                                                 (char *)output->dst + output->pos);
    }
    input->pos += input->pos + 1 == input->size;
    return NULL;
}

static const char *decode_gzip(unpacker *self, ZSTD_outBuffer *output)
{
    z_stream *stream = &self->gzip;
    stream->next_in = self->chunk + self->input.pos;
    stream->avail_in = (uInt)(self->input.size - self->input.pos);
    stream->next_out = output->dst;
    stream->avail_out = (uInt)output->size;
    const int status = inflate(stream, Z_NO_FLUSH);
    self->input.pos = self->input.size - stream->avail_in;
    output->pos = output->size - stream->avail_out;
    self->is_midway = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
        inflateReset(stream);
    }
    return status >= Z_OK || status == Z_BUF_ERROR ? NULL : zError(status);
}

static const char *decode_zstd(unpacker *self, ZSTD_outBuffer *output)
{
    const size_t left = ZSTD_decompressStream(self->zstd, output, &self->input);
    self->is_midway = left != 0;
    return ZSTD_isError(left) ? ZSTD_getErrorName(left) : NULL;
}

static bool has_input(unpacker *self)
{
    if (self->input.pos == self->input.size) {
        self->input =
            (ZSTD_inBuffer){self->chunk, fread(self->chunk, 1, CHUNK_BYTES, self->file), 0};
    }
    return self->input.size > 0;
}

static ssize_t read_content(void *cookie, char *buffer, size_t size)
{
    unpacker *self = cookie;
    ZSTD_outBuffer output = {.size = MIN(size, CHUNK_BYTES)};
    output.dst = buffer;
    while (output.pos == 0 && self->found->state == PACKING_SOUND) {
        const bool has_more = has_input(self);
        if (ferror(self->file)) {
            return -1;
        }
        if (!has_more && !self->is_midway) {
            break;
        }
        const char *damage = self->decode(self, &output);
        if (damage != NULL) {
            self->found->state = PACKING_DAMAGED;
            fail(&self->found->damage, "the compressed data is damaged (%s)", damage);
        } else if (!has_more && self->is_midway && output.pos == 0) {
            self->found->state = PACKING_CUT_SHORT;
            fail(&self->found->damage, "the compressed data is cut short");
        }
    }
    return (ssize_t)output.pos;
}

/* The checksum comes last, and a reader may have stopped before it. */
static int close_content(void *cookie)
{
    unpacker *self = cookie;
    char rest[BUFSIZ];
    while (self->decode != copy_plain && read_content(self, rest, sizeof rest) > 0) {
    }
    inflateEnd(&self->gzip);
    ZSTD_freeDStream(self->zstd);
    free(self);
    return 0;
}

static bool starts_with(const unpacker *self, const char *magic)
{
    return self->input.size >= strlen(magic) && memcmp(self->chunk, magic, strlen(magic)) == 0;
}

FILE *unpack_open(FILE *file, packing *found)
{
    unpacker *self = allocate(1, sizeof *self);
    found->state = PACKING_SOUND;
    self->file = file;
    self->found = found;
    self->decode = copy_plain;
    has_input(self);
    if (starts_with(self, "\x1F\x8B")) {
        self->decode = decode_gzip;
        must_have(inflateInit2(&self->gzip, GZIP_ONLY) == Z_OK ? self : NULL);
    } else if (starts_with(self, "\x28\xB5\x2F\xFD")) {
        self->decode = decode_zstd;
        self->zstd = must_have(ZSTD_createDStream());
    } else if (starts_with(self, "\xFF\xFE") || starts_with(self, "\xFE\xFF")) {
        self->decode = decode_utf16;
        self->is_big_endian = starts_with(self, "\xFE");
    }
    return must_have(fopencookie(
        self, "r", (cookie_io_functions_t){.read = read_content, .close = close_content}));
}
