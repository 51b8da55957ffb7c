/* The malloc of newlib-nano or picolibc, whose sbrk is confined to the arena. */
#ifndef ZONEKIT_FIRMWARE_SUBJECT_H
#define ZONEKIT_FIRMWARE_SUBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* Both libraries keep their whole state in these, so clearing them starts afresh. */
extern void *malloc_free_list __asm__("__malloc_free_list");
extern void *malloc_sbrk_start __asm__("__malloc_sbrk_start");
#ifdef __PICOLIBC__
extern void *malloc_sbrk_top __asm__("__malloc_sbrk_top");
void *grow_arena(ptrdiff_t increment) __asm__("sbrk");
#else
void *grow_arena(ptrdiff_t increment) __asm__("_sbrk");
#endif

/* newlib allocates its standard streams before the first run. */
static _Alignas(8) char start_up_arena[4096];
static char *arena_break = start_up_arena;
static char *arena_end = start_up_arena + sizeof start_up_arena;

void *grow_arena(ptrdiff_t increment)
{
    if (increment > arena_end - arena_break) {
        return (void *)-1;
    }
    arena_break += increment;
    return arena_break - increment;
}

static inline void *subject_start(void *arena, size_t size)
{
    arena_break = arena;
    arena_end = arena_break + size;
    malloc_free_list = NULL;
    malloc_sbrk_start = NULL;
#ifdef __PICOLIBC__
    malloc_sbrk_top = NULL;
#endif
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
