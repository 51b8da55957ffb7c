#include "hooks.h"

#include "../core/fixture.h"

#include <string.h>

access_counts accesses;

static void note_read(const void *address)
{
    accesses.reads += (uintptr_t)address - (uintptr_t)fixture.arena < fixture.arena_size;
}

static void note_store(const void *address, bool whole_words)
{
    for (size_t i = 0; i < fixture_pool_count(); i++) {
        const zone_pool_config *pool = &fixture.pools[i];
        if ((uintptr_t)address - (uintptr_t)pool->base < pool->size &&
            !(pool->caps & ZONE_CAP_BYTE_WRITE)) {
            accesses.stores++;
            accesses.byte_stores += !whole_words;
        }
    }
}

static void note_sized_store(const void *address, size_t size)
{
    note_store(address, ((uintptr_t)address | size) % sizeof(uint32_t) == 0);
}

void *watched_memcpy(void *to, const void *from, size_t size)
{
    note_store(to, size == 0);
    return memcpy(to, from, size);
}

void *watched_memmove(void *to, const void *from, size_t size)
{
    note_store(to, size == 0);
    return memmove(to, from, size);
}

void *watched_memset(void *to, int byte, size_t size)
{
    note_store(to, size == 0);
    return memset(to, byte, size);
}

/* The compiler chooses these names. A hook that is missing fails the link. */
#define HOOK(name, parameters, action)                                                             \
    void hook_##name parameters __asm__("__tsan_" #name);                                          \
    void hook_##name parameters                                                                    \
    {                                                                                              \
        action;                                                                                    \
    }

#define HOOKS_OF_WIDTH(bytes)                                                                      \
    HOOK(read##bytes, (const void *address), note_read(address))                                   \
    HOOK(unaligned_read##bytes, (const void *address), note_read(address))                         \
    HOOK(write##bytes, (const void *address), note_sized_store(address, bytes))                    \
    HOOK(unaligned_write##bytes, (const void *address), note_sized_store(address, bytes))

HOOKS_OF_WIDTH(1)
HOOKS_OF_WIDTH(2)
HOOKS_OF_WIDTH(4)
HOOKS_OF_WIDTH(8)
HOOKS_OF_WIDTH(16)
HOOK(read_range, (const void *address, size_t size), (void)size; note_read(address))
HOOK(write_range, (const void *address, size_t size), note_sized_store(address, size))
HOOK(func_entry, (const void *caller), (void)caller)
HOOK(func_exit, (void), (void)0)
HOOK(init, (void), (void)0)
