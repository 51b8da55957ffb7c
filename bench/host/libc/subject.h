/* Whichever malloc the program is linked with. It takes its memory from the system. */
#ifndef ZONEKIT_BENCH_SUBJECT_H
#define ZONEKIT_BENCH_SUBJECT_H

#include <stdlib.h>

static inline void *subject_start(void *arena, size_t size)
{
    (void)size;
    return arena;
}

static inline void *subject_alloc(void *heap, size_t size)
{
    (void)heap;
    return malloc(size);
}

static inline void subject_free(void *heap, void *block)
{
    (void)heap;
    free(block);
}

#endif
