/* A random program of the native API that prints its own capture, and then what it counted.
 * Usage: device HABIT SEED UPKEEP_BYTES POOL_BYTES [SLOW_POOL_BYTES] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zonekit/emit.h"

enum { ASSETS = 120, FRAMES = 300, USES_PER_FRAME = 12, GARBAGE_MAX = 4096, SLOW_CYCLES = 8 };
enum { ARGUMENT_HABIT = 1, ARGUMENT_SEED, ARGUMENT_UPKEEP, ARGUMENT_POOLS, POOLS_MAX = 2 };

/* Each but the first pins an asset while it fills it. */
typedef enum habit {
    FILLS_CACHE,
    PINS,
    PINS_EACH_USE,
    TAKES_SCRATCH,       /* as fopen() does under the adapter, before the load is known */
    NESTS,               /* one asset needs another */
    OWNS_AT_ONCE,        /* it allocates without an owner, and gives one in its next call */
    OWNS_WHEN_FULL,      /* the same, with scratch in between */
    TRIMS,               /* it allocates too much, and shrinks the block when it is full */
    COLLECTS,            /* it makes garbage until it is refused, then frees that and asks again */
    COLLECTS_FOR_RESIZE, /* the same, for garbage that grows */
    COLLECTS_AND_DIES,   /* at last it keeps all its garbage */
    HABITS
} habit;
static const char *const habit_names[HABITS] = {
    "cache",        "pins",           "pins-each-use", "scratch",  "nests",
    "owns-at-once", "owns-when-full", "trims",         "collects", "collects-for-resize",
    "dies"};

static struct {
    habit way;
    uint32_t random;
    zone_heap *heap;
    zone_emitter emitter;
    void *assets[ASSETS];
    size_t sizes[ASSETS];
    void *garbage[GARBAGE_MAX];
    size_t garbage_count;
    bool hoards;
    unsigned loads, refusals;
} device;

static uint32_t below(uint32_t limit)
{
    device.random = device.random * 1664525U + 1013904223U;
    return (device.random >> 8) % limit;
}

static void send_line(void *context, const char *line, size_t length)
{
    fwrite(line, 1, length, context);
}

static void collect(void)
{
    while (device.garbage_count > 0) {
        zone_free(device.heap, device.garbage[--device.garbage_count]);
    }
}

/* It tidies up even after a fatal refusal, which must not pass for going on. */
static _Noreturn void shut_down(void)
{
    collect();
    zone_free(device.heap, zone_alloc(device.heap, 1, ZONE_TAG_STATIC, NULL));
    zone_emit_finish(&device.emitter);
    printf("loads %u refusals %u\n", device.loads, device.refusals);
    exit(EXIT_SUCCESS);
}

static void *take(size_t size, int tag, void **owner)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        void *block = zone_alloc(device.heap, size, tag, owner);
        if (block != NULL) {
            return block;
        }
        device.refusals++;
        if (!device.hoards) {
            collect();
        }
    }
    shut_down();
}

/* Every other asset is filled plainly, so that any effect of the rest on the heap shows in loads.
 */
static habit way_of(size_t asset)
{
    return asset % 2 == 0 || device.way == FILLS_CACHE ? device.way : PINS;
}

static void *begin_fill(size_t asset)
{
    const habit way = way_of(asset);
    void **owner = &device.assets[asset];
    void *block = take(device.sizes[asset] + (way == TRIMS ? 500 : 0),
                       way == FILLS_CACHE ? ZONE_TAG_CACHE : ZONE_TAG_STATIC,
                       way == OWNS_AT_ONCE || way == OWNS_WHEN_FULL ? NULL : owner);
    if (way == OWNS_AT_ONCE) {
        zone_change_owner(device.heap, block, owner);
    }
    if (way == TAKES_SCRATCH || way == OWNS_WHEN_FULL) {
        zone_free(device.heap, take(1024, ZONE_TAG_STATIC, NULL));
    }
    return block;
}

static void end_fill(size_t asset, void *block)
{
    zone_emit_load(&device.emitter, block, device.sizes[asset]);
    device.loads++;
    if (way_of(asset) == OWNS_WHEN_FULL) {
        zone_change_owner(device.heap, block, &device.assets[asset]);
    } else if (way_of(asset) == TRIMS) {
        block = zone_realloc(device.heap, block, device.sizes[asset]);
    }
    if (device.way != FILLS_CACHE) {
        zone_change_tag(device.heap, block, ZONE_TAG_CACHE);
    }
}

/* False on a miss. */
static bool use_resident(size_t asset)
{
    void *block = device.assets[asset];
    if (block != NULL && device.way == PINS_EACH_USE) {
        zone_change_tag(device.heap, block, ZONE_TAG_STATIC);
    }
    return block != NULL && zone_change_tag(device.heap, block, ZONE_TAG_CACHE) == ZONE_OK;
}

static void use(size_t asset)
{
    if (use_resident(asset)) {
        return;
    }
    void *block = begin_fill(asset);
    const size_t part = asset / 2;
    if (device.way == NESTS && part != asset && !use_resident(part)) {
        end_fill(part, begin_fill(part));
    }
    end_fill(asset, block);
}

static void make_garbage(void)
{
    const size_t size = 100 + below(900);
    void *block = take(size, ZONE_TAG_STATIC, NULL);
    for (int attempt = 0; device.way == COLLECTS_FOR_RESIZE; attempt++) {
        void *grown = zone_realloc(device.heap, block, 3 * size);
        if (grown != NULL) {
            block = grown;
            break;
        }
        device.refusals++;
        if (attempt > 0) {
            shut_down();
        }
        collect();
    }
    device.garbage[device.garbage_count++] = block;
}

static void play_frame(uint32_t frame)
{
    if (frame % 100 == 0) {
        zone_free_tags(device.heap, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
        take(2000 + below(6000), ZONE_TAG_LEVEL, NULL);
    }
    for (int i = 0; i < USES_PER_FRAME; i++) {
        const size_t asset = (frame / 4 + below(1 + below(ASSETS))) % ASSETS;
        for (uint32_t times = 1 + below(3); times > 0; times--) {
            use(asset);
        }
        if (device.way >= COLLECTS && device.garbage_count < GARBAGE_MAX) {
            make_garbage();
        }
    }
}

int main(int argc, char **argv)
{
    static _Alignas(4096) char memory[POOLS_MAX][1 << 20];
    zone_pool_config pools[POOLS_MAX];
    zone_config config = {.pools = pools};
    for (int i = 0; i < POOLS_MAX && ARGUMENT_POOLS + i < argc; i++) {
        pools[config.pool_count++] =
            (zone_pool_config){memory[i], strtoul(argv[ARGUMENT_POOLS + i], NULL, 10),
                               .caps = ZONE_CAP_BYTE_WRITE, .cycles = i == 0 ? 1 : SLOW_CYCLES};
    }
    while (config.pool_count > 0 && device.way < HABITS &&
           strcmp(habit_names[device.way], argv[ARGUMENT_HABIT]) != 0) {
        device.way++;
    }
    if (config.pool_count == 0 || device.way == HABITS) {
        return EXIT_FAILURE;
    }
    device.random = (uint32_t)strtoul(argv[ARGUMENT_SEED], NULL, 10);
    const size_t upkeep_bytes = strtoul(argv[ARGUMENT_UPKEEP], NULL, 10);
    for (size_t asset = 0; asset < ASSETS; asset++) {
        device.sizes[asset] = 16 + below(1 + below(9000));
    }
    zone_emit_init(&device.emitter, send_line, stdout);
    zone_emit_attach(&device.emitter, &config);
    device.heap = zone_init(&config);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        device.hoards = device.way == COLLECTS_AND_DIES && frame > FRAMES / 2;
        play_frame(frame);
        if (upkeep_bytes > 0) {
            zone_upkeep(device.heap, upkeep_bytes);
        } else {
            zone_emit_frame(&device.emitter);
        }
    }
    shut_down();
}
