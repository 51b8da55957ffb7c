/* The two calls of NuttX's GNSS heap that the porting guide uses; test_porting.c defines them. */
#ifndef ZONEKIT_TESTS_GNSSRAM_H
#define ZONEKIT_TESTS_GNSSRAM_H

#include <stddef.h>

void up_gnssram_initialize(void);
void *up_gnssram_malloc(size_t size);

#endif
