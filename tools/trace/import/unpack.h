/* Reads a file that gzip or zstd may have compressed. */
#ifndef ZONEKIT_IMPORT_UNPACK_H
#define ZONEKIT_IMPORT_UNPACK_H

#include <stdio.h>

#include "common/support/error.h"

typedef enum packing_state { PACKING_SOUND, PACKING_CUT_SHORT, PACKING_DAMAGED } packing_state;

typedef struct packing {
    packing_state state;
    failure damage;
} packing;

/* A stream of the content of `file`, which it does not close. It ends early where compressed data
 * does, or is damaged. Closing it checks the rest of such data, and completes `found`. */
FILE *unpack_open(FILE *file, packing *found);

#endif
