/* A program whose blocks change after the first frame in every way, or not at all. Each way has a
 * size of its own, for a block in the zone and one from malloc(). */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zonekit/zone.h"

#define APART __attribute__((noipa))

enum { FRAMES = 40, POOL_BYTES = 30000, SIZE_STEP = 101, LARGE = 1 << 20 };

enum {
    UNCHANGED = 1,
    FREED_UNCHANGED,
    ADDED_TO,
    READ_INTO,
    CHANGED_LAST,
    FREED_CHANGED,
    CHANGED_BACK,
    STORED_AGAIN,
    RESIZED,
    LATE,
    WAYS
};

static zone_heap *heap;
static bool in_zone;
static uint8_t *blocks[2][WAYS];

static APART uint8_t *resize(uint8_t *block, size_t size)
{
    return !in_zone        ? realloc(block, size)
           : block == NULL ? zone_alloc(heap, size, ZONE_TAG_STATIC, NULL)
                           : zone_realloc(heap, block, size);
}

static void release(void *block)
{
    in_zone ? zone_free(heap, block) : free(block);
}

/* The sanitizer reports only the read. */
static APART void add(uint8_t *byte, int amount)
{
    *byte = (uint8_t)(*byte + amount);
}

static APART void clear(uint8_t *byte)
{
    *byte = 0;
}

static void start(uint8_t **block)
{
    for (size_t way = 1; way < LATE; way++) {
        block[way] = memset(resize(resize(NULL, 1), way * SIZE_STEP), 0, way * SIZE_STEP);
    }
    release(resize(NULL, WAYS * SIZE_STEP));
}

static void play(uint8_t **block, int frame)
{
    add(block[ADDED_TO] + 50, frame);
    add(block[CHANGED_BACK], frame == 3 ? 1 : frame == 7 ? -1 : 0);
    clear(block[STORED_AGAIN]);
    if (frame == 20) {
        FILE *const file = fmemopen("text", 4, "r");
        if (fread(block[READ_INTO], 1, 4, file) != 4 || fclose(file) != 0) {
            abort();
        }
        block[RESIZED] = resize(resize(block[RESIZED], 5000), RESIZED * SIZE_STEP);
        block[LATE] = resize(NULL, LATE * SIZE_STEP);
    }
}

static void stop(uint8_t **block)
{
    add(block[CHANGED_LAST] + CHANGED_LAST * SIZE_STEP - 1, 1);
    add(block[FREED_CHANGED], 1);
    release(block[FREED_CHANGED]);
    release(block[FREED_UNCHANGED]);
}

static void *free_unseen(void *block)
{
    free(block);
    return NULL;
}

int main(void)
{
    static _Alignas(8) uint8_t bytes[POOL_BYTES];
    static const zone_pool_config pool = {.base = bytes, .size = sizeof bytes};
    static void *cached;
    static void *becomes_cached;
    heap = zone_init(&(zone_config){.pools = &pool, .pool_count = 1});
    zone_alloc(heap, 11, ZONE_TAG_STATIC, &cached);
    zone_change_tag(heap, zone_alloc(heap, 12, ZONE_TAG_STATIC, NULL), ZONE_TAG_LEVEL);
    void *const demoted = zone_alloc(heap, 13, ZONE_TAG_STATIC, NULL);
    void *const large = malloc(LARGE);
    for (int frame = 0; frame <= FRAMES; frame++) {
        for (int side = 0; side < 2; side++) {
            in_zone = side;
            frame == 0 ? start(blocks[side]) : play(blocks[side], frame);
        }
        zone_upkeep(heap, 0);
    }
    for (int side = 0; side < 2; side++) {
        in_zone = side;
        stop(blocks[side]);
    }
    zone_change_owner(heap, demoted, &becomes_cached);
    zone_change_tag(heap, demoted, ZONE_TAG_CACHE);
    zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL);
    pthread_t thread;
    return pthread_create(&thread, NULL, free_unseen, large) || pthread_join(thread, NULL);
}
