/* A small game with one memory bug, chosen by name, or with none.
 * Exit status 3 says that the heap, or the game's own look at its data, found something wrong. */
#include "zonekit/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_BYTES = 32768, LUMP_BYTES = 1001, INK = 0x5A, EXIT_CAUGHT = 3 };

static zone_heap *heap;
static void *lump;
static const char *bug;

static void caught(const char *what)
{
    fprintf(stderr, "caught: %s\n", what);
    exit(EXIT_CAUGHT);
}

static void on_error(void *context, const zone_error *error)
{
    (void)context;
    caught(zone_status_text(error->status));
}

static bool planted(const char *name)
{
    return strcmp(bug, name) == 0;
}

static void draw(const volatile unsigned char *pixels)
{
    if (pixels[LUMP_BYTES / 2] != INK) {
        caught("wrong pixels");
    }
}

static void *cache_lump(void)
{
    if (lump) {
        zone_change_tag(heap, lump, ZONE_TAG_CACHE);
        return lump;
    }
    return memset(zone_alloc(heap, LUMP_BYTES, ZONE_TAG_CACHE, &lump), INK, LUMP_BYTES);
}

static void use_a_buffer(void)
{
    unsigned char *buffer = zone_alloc(heap, LUMP_BYTES, ZONE_TAG_STATIC, NULL);
    memset(buffer, INK, LUMP_BYTES);
    ((volatile unsigned char *)buffer)[planted("overrun") ? LUMP_BYTES : 0] = INK;
    zone_free(heap, buffer);
    if (planted("use-after-free")) {
        draw(buffer);
    }
    if (planted("double-free")) {
        zone_free(heap, buffer);
    }
    if (planted("foreign-pointer")) {
        zone_free(heap, &lump);
    }
}

/* With room to spare the lump survives, which is why only ZONE_DEBUG_PURGE sees this one. */
static void keep_a_pointer_across_an_allocation(void)
{
    void *kept = cache_lump();
    void *other = zone_alloc(heap, 16, ZONE_TAG_STATIC, NULL);
    draw(planted("kept-pointer") ? kept : cache_lump());
    zone_free(heap, other);
}

static void keep_a_pointer_across_a_reallocation(void)
{
    void *buffer = zone_alloc(heap, 16, ZONE_TAG_STATIC, NULL);
    void *neighbour = zone_alloc(heap, 16, ZONE_TAG_STATIC, NULL);
    void *kept = cache_lump();
    buffer = zone_realloc(heap, buffer, 5000);
    draw(planted("kept-across-realloc") ? kept : cache_lump());
    zone_free(heap, buffer);
    zone_free(heap, neighbour);
}

static void *take_pool(size_t pool)
{
    const zone_request request = {.size = zone_get_stats(heap, pool).largest_possible,
                                  .tag = ZONE_TAG_STATIC,
                                  .placement = ZONE_PLACE_REQUIRE,
                                  .pool = pool};
    return zone_alloc_request(heap, &request);
}

static void purge_the_lump(void)
{
    void *kept = cache_lump();
    void *fast = take_pool(0);
    void *slow = take_pool(1);
    zone_free(heap, fast);
    zone_free(heap, slow);
    draw(planted("use-after-purge") ? kept : cache_lump());
}

static void move_the_lump(void)
{
    zone_free(heap, lump);
    void *fast = take_pool(0);
    void *kept = cache_lump();
    zone_free(heap, fast);
    for (int frame = 0; frame < 100 && cache_lump() == kept; frame++) {
        zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
    }
    draw(planted("use-after-move") ? kept : cache_lump());
}

int main(int argc, char **argv)
{
    static unsigned char memory[2][POOL_BYTES];
    static const zone_pool_config pools[] = {{.base = memory[0], .size = POOL_BYTES},
                                             {.base = memory[1], .size = POOL_BYTES}};
    static const zone_config config = {.pools = pools, .pool_count = 2, .on_error = on_error};
    bug = argc > 1 ? argv[1] : "none";
    heap = zone_init(&config);

    use_a_buffer();
    keep_a_pointer_across_an_allocation();
    keep_a_pointer_across_a_reallocation();
    purge_the_lump();
    move_the_lump();
    return zone_check(heap) == ZONE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
