/* Sees every access of a library that was compiled with -fsanitize=thread, and with its memcpy,
 * memmove and memset renamed, by standing in for the sanitizer's runtime. The tests themselves are
 * not instrumented. A store that the compiler's back end narrows afterwards goes unseen. */
#ifndef ZONEKIT_TESTS_HOOKS_H
#define ZONEKIT_TESTS_HOOKS_H

#include <stddef.h>

typedef struct access_counts {
    size_t reads;       /* in the fixture's arena */
    size_t stores;      /* this and the next: in its pools without ZONE_CAP_BYTE_WRITE */
    size_t byte_stores; /* less than 32 aligned bits, or left to the C library, which may do so */
} access_counts;

extern access_counts accesses;

void *watched_memcpy(void *to, const void *from, size_t size);
void *watched_memmove(void *to, const void *from, size_t size);
void *watched_memset(void *to, int byte, size_t size);

#endif
