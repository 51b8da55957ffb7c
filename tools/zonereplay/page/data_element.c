#include "zonereplay/page/data_element.h"

#define ZLIB_CONST
#include <glib.h>
#include <stdlib.h>
#include <zlib.h>

#include "common/support/memory.h"

/* Slower levels make a page a twentieth smaller. */
enum { COMPRESSION_LEVEL = 4, PIECE_BYTES = 16384 };

typedef struct data_element {
    FILE *page;
    z_stream packer;
    GByteArray *packed;
} data_element;

static void pack_input(data_element *self, int flush)
{
    do {
        Bytef piece[PIECE_BYTES];
        self->packer.next_out = piece;
        self->packer.avail_out = sizeof piece;
        deflate(&self->packer, flush);
        g_byte_array_append(self->packed, piece, PIECE_BYTES - self->packer.avail_out);
    } while (self->packer.avail_out == 0);
}

static ssize_t take_json(void *context, const char *json, size_t length)
{
    data_element *self = context;
    self->packer.next_in = (const Bytef *)json;
    self->packer.avail_in = (uInt)length;
    pack_input(self, Z_NO_FLUSH);
    return (ssize_t)length;
}

static int write_element(void *context)
{
    data_element *self = context;
    pack_input(self, Z_FINISH);
    g_autofree char *text = g_base64_encode(self->packed->data, self->packed->len);
    fprintf(self->page, "<script type=\"application/octet-stream\">%s</script>\n", text);
    deflateEnd(&self->packer);
    g_byte_array_unref(self->packed);
    free(self);
    return 0;
}

FILE *open_data_element(FILE *page)
{
    data_element *self = allocate(1, sizeof *self);
    self->page = page;
    self->packed = g_byte_array_new();
    const int status = deflateInit(&self->packer, COMPRESSION_LEVEL);
    return must_have(
        fopencookie(must_have(status == Z_OK ? self : NULL), "w",
                    (cookie_io_functions_t){.write = take_json, .close = write_element}));
}
