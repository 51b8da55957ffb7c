/* A program whose static objects, malloc() blocks and stack are known by heart. Its argument
 * chooses where its pool lies, or how it uses its stack. */
#include <alloca.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zonekit/zone.h"

#define APART __attribute__((noipa))

enum { FRAMES = 40, POOL_BYTES = 30000, LOCAL_BYTES = 1000 };

uint32_t counted[100];
uint16_t half_used[1000];
uint8_t filled_at_start[256];
char written_by_libc[64];
uint32_t scalar;
uint8_t never_used[500];
const uint8_t table[300] = {1};
_Alignas(4096) uint8_t aligned_itself[10];
struct aligned {
    _Alignas(16) uint8_t first;
} aligned_by_type[2], *not_aligned;
_Alignas(8) uint8_t pool_array[POOL_BYTES];
struct {
    uint32_t other[25];
    _Alignas(8) uint8_t pool[POOL_BYTES];
} with_pool;

static APART size_t hide(size_t index)
{
    return index;
}

static APART void *xmalloc(size_t size)
{
    return malloc(size);
}

static APART uint32_t recurse(size_t depth) /* NOLINT(misc-no-recursion) */
{
    volatile uint8_t local[LOCAL_BYTES];
    local[hide(0)] = 1;
    return (depth > 1 ? recurse(depth - 1) : 0) + local[hide(0)];
}

#pragma GCC diagnostic ignored "-Wvla"
static APART uint8_t fill_array(size_t size)
{
    volatile uint8_t array[size];
    for (size_t i = 0; i < size; i++) {
        array[i] = 1;
    }
    return array[size / 2];
}

static APART void touch_alloca(size_t index)
{
    volatile uint8_t *const bytes = alloca(40000);
    bytes[index] = 1;
}

static APART void play(uint32_t frame, volatile uint32_t *block)
{
    static volatile uint8_t inner[50];
    for (uint32_t i = 0; i < 50 + frame; i++) {
        counted[hide(i)] = table[hide(299)];
    }
    half_used[hide(frame * 10)] = filled_at_start[hide(frame)];
    inner[hide(1)] = inner[hide(2)];
    block[hide(0)] = scalar++;
    snprintf(written_by_libc, sizeof written_by_libc, "frame %u", (unsigned)frame);
}

static APART void use_every_call(zone_heap *heap)
{
    void *volatile blocks[] = {
        calloc(10, 11),    strdup(written_by_libc), strndup(written_by_libc, 3),
        memalign(64, 120), aligned_alloc(128, 256), reallocarray(NULL, 13, 10)};
    void *aligned = NULL;
    if (posix_memalign(&aligned, 256, 140) != 0 || (uintptr_t)aligned % 256 != 0 ||
        strcmp(blocks[2], "fra") != 0) {
        abort();
    }
    zone_alloc(heap, 150, ZONE_TAG_STATIC, NULL);
    free(aligned);
    blocks[1] = realloc(blocks[1], 5000);
    if (strcmp(blocks[1], written_by_libc) != 0) {
        abort();
    }
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
}

int main(int argc, char **argv)
{
    const char *option = argc > 1 ? argv[1] : "1";
    void *const block = xmalloc(777);
    static zone_pool_config pool = {.base = pool_array, .size = POOL_BYTES};
    static const zone_config config = {.pools = &pool, .pool_count = 1};
    if (strcmp(option, "--malloc-pool") == 0) {
        pool.base = malloc(POOL_BYTES);
    } else if (strcmp(option, "--inner-pool") == 0) {
        pool.base = with_pool.pool;
    } else if (strcmp(option, "--array") == 0) {
        fill_array(5000);
        fill_array(20000);
    } else if (strcmp(option, "--alloca") == 0) {
        touch_alloca(0);
    }
    zone_heap *const heap = zone_init(&config);
    memset(filled_at_start, 1, hide(sizeof filled_at_start));
    recurse(strtoul(option, NULL, 10));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        play(frame, block);
        if (frame == 2) {
            use_every_call(heap);
        }
        zone_upkeep(heap, 0);
    }
    free(block);
    return 0;
}
