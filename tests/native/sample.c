/* A program whose trace is known by heart. Its argument chooses its heap or how it ends. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "zonekit/doom.h"

enum { FRAMES = 3, OBJECT_BYTES = 3000 };

static zone_heap *heap;
static void *copied;
static void *computed;

static void use_copied(void)
{
    static const unsigned char source[OBJECT_BYTES] = {1};
    if (copied != NULL) {
        zone_change_tag(heap, copied, ZONE_TAG_CACHE);
    } else {
        memcpy(zone_alloc(heap, OBJECT_BYTES, ZONE_TAG_CACHE, &copied), source, OBJECT_BYTES);
    }
    (void)*(volatile uint8_t *)copied;
}

static void use_computed(void)
{
    if (computed != NULL) {
        zone_change_tag(heap, computed, ZONE_TAG_CACHE);
        return;
    }
    volatile uint16_t *const table = zone_alloc(heap, OBJECT_BYTES, ZONE_TAG_CACHE, &computed);
    for (uint16_t i = 0; i < 100; i++) {
        table[i] = i;
    }
}

static void end_frame(void)
{
    zone_upkeep(heap, ZONE_DEFAULT_UPKEEP_BYTES);
}

static void check_observer(void *observer, const zone_call *call)
{
    (void)call;
    if (observer != &heap) {
        abort();
    }
}

static void configure(zone_config *config, const char *option)
{
    static const zone_policy own = {.habits = ZONE_PACK_PINNED};
    if (strcmp(option, "--observer") == 0) {
        config->context = config;
        config->observer = (void *)&heap;
        config->on_call = check_observer;
    } else if (strcmp(option, "--doom-policy") == 0) {
        config->policy = &zone_doom_policy;
    } else if (strcmp(option, "--own-policy") == 0) {
        config->policy = &own;
    }
    config->never_move = strcmp(option, "--never-move") == 0;
}

int main(int argc, char **argv)
{
    /* Room for only one of the two cached objects. */
    static _Alignas(8) unsigned char memory[6 * 1024];
    static const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    static zone_config config = {.pools = &pool, .pool_count = 1};
    const char *const option = argc > 1 ? argv[1] : "";
    configure(&config, option);
    heap = zone_init(&config);
    volatile uint32_t *const counter = zone_alloc(heap, sizeof *counter, ZONE_TAG_STATIC, NULL);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        use_copied();
        use_computed();
        *counter = frame;
        end_frame();
    }
    printf("cached: %d\n", (copied != NULL) + (computed != NULL));

    if (strcmp(option, "--kill") == 0) {
        raise(SIGKILL);
    } else if (strcmp(option, "--vanish") == 0) {
        _exit(EXIT_SUCCESS);
    } else if (strcmp(option, "--second-heap") == 0) {
        zone_init(&config);
    } else if (strcmp(option, "--hang") == 0) {
        pause();
    } else if (strcmp(option, "--slow") == 0) {
        for (int second = 0; second < 4; second++) {
            sleep(1);
            end_frame();
        }
    } else if (strcmp(option, "--frame-at-exit") == 0) {
        atexit(end_frame);
    } else if (strcmp(option, "--add-pool") == 0) {
        static unsigned char more[4096];
        zone_add_pool(heap, &(zone_pool_config){.base = more, .size = sizeof more});
    } else if (strcmp(option, "--fixed") == 0) {
        static void *owner;
        zone_alloc_request(
            heap, &(zone_request){100, ZONE_TAG_CACHE, &owner, .placement = ZONE_PLACE_FIXED});
    }
    return strcmp(option, "--fail") == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
