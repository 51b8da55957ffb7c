/* The C library's allocator over a zone heap; see zonekit/malloc.h.
 *
 * Every name that the C library's own code allocates by is defined here. One that was missing
 * would pull the library's allocator out of its archive, to clash with this one.
 * SPDX-License-Identifier: MIT */
#include "zonekit/malloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef _NEWLIB_VERSION
#include <malloc.h>
#endif

/* The C library declares these under reserved parameter names, or only for some dialects. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* NOLINTBEGIN(readability-redundant-declaration) */
void *memalign(size_t alignment, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
int posix_memalign(void **block, size_t alignment, size_t size);
size_t malloc_usable_size(void *block);
/* NOLINTEND(readability-redundant-declaration) */

/* This exceeds ZONE_ALIGNMENT on RV32. C99 has no max_align_t, so there its members stand in. */
typedef struct alignment_probe {
    char first;
#if __STDC_VERSION__ >= 201112L
    max_align_t widest;
#else
    union {
        long long integer;
        long double real;
    } widest;
#endif
} alignment_probe;

#define MALLOC_ALIGNMENT offsetof(alignment_probe, widest)

static void *or_out_of_memory(void *block, int *error)
{
    if (block == NULL) {
        *error = ENOMEM;
    }
    return block;
}

/* zone_realloc() keeps the alignment. */
static void *libc_allocate_aligned(size_t alignment, size_t size, int *error)
{
    if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
        *error = EINVAL;
        return NULL;
    }
    zone_heap *const heap = zone_malloc_heap();
    const size_t wanted = alignment > MALLOC_ALIGNMENT ? alignment : MALLOC_ALIGNMENT;
    return or_out_of_memory(
        heap ? zone_alloc_aligned(heap, wanted, size, ZONE_TAG_STATIC, NULL) : NULL, error);
}

static void *libc_allocate(size_t size, int *error)
{
    if (MALLOC_ALIGNMENT > ZONE_ALIGNMENT) {
        return libc_allocate_aligned(MALLOC_ALIGNMENT, size, error);
    }
    zone_heap *const heap = zone_malloc_heap();
    return or_out_of_memory(heap ? zone_alloc(heap, size, ZONE_TAG_STATIC, NULL) : NULL, error);
}

static void *libc_allocate_zeroed(size_t count, size_t size, int *error)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return or_out_of_memory(NULL, error);
    }
    void *const block = libc_allocate(bytes, error);
    return block ? memset(block, 0, bytes) : NULL;
}

static void libc_free(void *block)
{
    if (block != NULL) {
        zone_free(zone_malloc_heap(), block);
    }
}

/* A size of 0 frees, as it does in newlib-nano and picolibc. */
static void *libc_resize(void *block, size_t size, int *error)
{
    if (block == NULL) {
        return libc_allocate(size, error);
    }
    if (size == 0) {
        libc_free(block);
        return NULL;
    }
    return or_out_of_memory(zone_realloc(zone_malloc_heap(), block, size), error);
}

void *malloc(size_t size)
{
    return libc_allocate(size, &errno);
}

void *calloc(size_t count, size_t size)
{
    return libc_allocate_zeroed(count, size, &errno);
}

void *realloc(void *block, size_t size)
{
    return libc_resize(block, size, &errno);
}

void free(void *block)
{
    libc_free(block);
}

void *memalign(size_t alignment, size_t size)
{
    return libc_allocate_aligned(alignment, size, &errno);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return libc_allocate_aligned(alignment, size, &errno);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *)) {
        return EINVAL;
    }
    int error = 0;
    void *const aligned = libc_allocate_aligned(alignment, size, &error);
    if (aligned != NULL) {
        *block = aligned;
    }
    return error;
}

size_t malloc_usable_size(void *block)
{
    zone_block_info info;
    return block != NULL && zone_block_get_info(zone_malloc_heap(), block, &info) ? info.size : 0;
}

#ifdef _NEWLIB_VERSION
/* picolibc keeps cfree() in one object file with free(). newlib does the same with the workings of
 * malloc_trim(), and keeps mallopt() with mallinfo(). */
void cfree(void *block)
{
    libc_free(block);
}

int malloc_trim(size_t kept)
{
    (void)kept;
    return 0; /* nothing was given back */
}

int mallopt(int option, int value)
{
    (void)option, (void)value;
    return 0; /* there is no such option */
}

/* Cache counts as free, since malloc() can have it. */
struct mallinfo mallinfo(void)
{
    struct mallinfo info = {0};
    zone_heap *const heap = zone_malloc_heap();
    if (heap != NULL) {
        const zone_stats stats = zone_get_stats(heap, ZONE_ALL_POOLS);
        info.arena = stats.size - stats.control_bytes;
        info.uordblks = stats.pinned_bytes;
        info.fordblks = stats.free_bytes + stats.cached_bytes;
    }
    return info;
}
#endif

/* newlib's own code calls these, with the errno of the calling task. picolibc has none. */
#if defined(_NEWLIB_VERSION) && !defined(__PICOLIBC__)
void *_malloc_r(struct _reent *task, size_t size)
{
    return libc_allocate(size, &__errno_r(task));
}

void *_calloc_r(struct _reent *task, size_t count, size_t size)
{
    return libc_allocate_zeroed(count, size, &__errno_r(task));
}

void *_realloc_r(struct _reent *task, void *block, size_t size)
{
    return libc_resize(block, size, &__errno_r(task));
}

void _free_r(struct _reent *task, void *block)
{
    (void)task;
    libc_free(block);
}

void *_memalign_r(struct _reent *task, size_t alignment, size_t size)
{
    return libc_allocate_aligned(alignment, size, &__errno_r(task));
}

size_t _malloc_usable_size_r(struct _reent *task, void *block)
{
    (void)task;
    return malloc_usable_size(block);
}
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
