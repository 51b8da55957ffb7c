#include "probe/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "probe/channel.h"

void *probe_reallocate(void *items, size_t count, size_t item_size)
{
    void *resized = reallocarray(items, count, item_size);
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
