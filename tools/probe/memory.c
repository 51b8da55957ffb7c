#include "probe/memory.h"

#include <sys/mman.h>

#include "probe/channel.h"

/* The C library's own, as calls of realloc() are recorded. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_realloc(void *block, size_t size);

void *probe_reallocate(void *items, size_t count, size_t item_size)
{
    size_t size;
    void *resized =
        __builtin_mul_overflow(count, item_size, &size) ? NULL : __libc_realloc(items, size);
    if (resized == NULL) {
        probe_abort("out of memory");
    }
    return resized;
}

void *probe_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        probe_abort("cannot reserve %zu bytes of address space", size);
    }
    return pages;
}
