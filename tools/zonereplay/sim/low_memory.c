/* MAP_32BIT exists only on x86-64 and offers only 1 GiB, so this tries addresses itself. */
#include "zonereplay/sim/low_memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#define STEP ((uint64_t)1 << 18)
#define LOWEST ((uint64_t)1 << 24)
#define LIMIT (((uint64_t)1 << 32) - STEP)

static _Atomic uint64_t first_guess = LOWEST;

static void *map_between(uint64_t from, uint64_t to, size_t size)
{
    for (uint64_t address = from; address < to && address + size <= LIMIT; address += STEP) {
        void *memory = mmap((void *)(uintptr_t)address, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED) {
            return NULL;
        }
        if ((uint64_t)(uintptr_t)memory + size <= LIMIT) {
            first_guess = address + (size + STEP - 1) / STEP * STEP;
            return memory;
        }
        munmap(memory, size);
    }
    return NULL;
}

void *low_memory_map(size_t size)
{
    const uint64_t guess = first_guess;
    void *memory = map_between(guess, LIMIT, size);
    return memory != NULL ? memory : map_between(LOWEST, guess, size);
}

void low_memory_unmap(void *memory, size_t size)
{
    if (memory != NULL) {
        munmap(memory, size);
        if ((uintptr_t)memory < first_guess && (uintptr_t)memory >= LOWEST) {
            first_guess = (uintptr_t)memory;
        }
    }
}
