/* Reads a file that gzip or zstd may have compressed. */
#ifndef ZONEKIT_IMPORT_UNPACK_H
#define ZONEKIT_IMPORT_UNPACK_H

#include <stdio.h>

#include "common/support/error.h"

/* A stream of the content of `file`, which it does not close; NULL on failure. Where compressed
 * data is damaged or cut short the stream ends, and `damage`, otherwise "", says so. */
FILE *unpack_open(FILE *file, failure *damage, failure *why);

#endif
