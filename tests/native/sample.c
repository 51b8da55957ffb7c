/* A program whose trace is known by heart. Its argument chooses its heap or how it ends. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "zonekit/doom.h"

enum { FRAMES = 3, OBJECT_BYTES = 3000 };

static zone_heap *heap;
static void *copied;
static void *computed;
static const char *option = "";

static __attribute__((noinline)) void use_copied(void)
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

static bool is(const char *name)
{
    return strcmp(option, name) == 0;
}

/* The last destructor that a program can have. */
static __attribute__((destructor(101))) void destroy(void)
{
    if (is("--frame-in-destructor")) {
        end_frame();
    } else if (is("--vanish-in-destructor")) {
        _exit(EXIT_SUCCESS);
    }
}

static void play_slowly(void)
{
    for (int frame = 0; frame < 20; frame++) {
        usleep(100000);
        end_frame();
    }
}

static void play_child(void)
{
    if (is("--fork-helper")) {
        play_slowly();
        _exit(EXIT_SUCCESS);
    } else if (is("--fork-idler") || is("--fork-and-crash")) {
        sleep(2);
        _exit(EXIT_SUCCESS);
    }
    end_frame();
    exit(EXIT_SUCCESS);
}

static void play_parent(void)
{
    if (is("--fork-and-crash")) {
        raise(SIGKILL);
    }
    if (!is("--fork-daemon") && !is("--fork-idler")) {
        wait(NULL);
    }
    if (is("--fork-daemon") || is("--fork-supervised")) {
        _exit(EXIT_SUCCESS);
    }
}

static void check_observer(void *observer, const zone_call *call)
{
    (void)call;
    if (observer != &heap) {
        abort();
    }
}

static void configure(zone_config *config)
{
    static const zone_policy own = {.habits = ZONE_PACK_PINNED};
    if (is("--observer")) {
        config->context = config;
        config->observer = (void *)&heap;
        config->on_call = check_observer;
    } else if (is("--doom-policy")) {
        config->policy = &zone_doom_policy;
    } else if (is("--own-policy")) {
        config->policy = &own;
    }
    config->never_move = is("--never-move");
}

int main(int argc, char **argv)
{
    option = argc > 1 ? argv[1] : "";
    if (is("--early-helper")) {
        if (fork() == 0) {
            return EXIT_SUCCESS;
        }
        wait(NULL);
    }

    /* Room for only one of the two cached objects. */
    static _Alignas(8) unsigned char memory[6 * 1024];
    static const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    static zone_config config = {.pools = &pool, .pool_count = 1};
    configure(&config);
    heap = zone_init(&config);
    volatile uint32_t *const counter = zone_alloc(heap, sizeof *counter, ZONE_TAG_STATIC, NULL);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        use_copied();
        use_computed();
        *counter = frame;
        end_frame();
    }
    printf("cached: %d\n", (copied != NULL) + (computed != NULL));

    if (is("--kill")) {
        raise(SIGKILL);
    } else if (is("--vanish")) {
        _exit(EXIT_SUCCESS);
    } else if (is("--second-heap")) {
        zone_init(&config);
    } else if (is("--hang")) {
        pause();
    } else if (is("--slow")) {
        play_slowly();
    } else if (is("--close-pipe")) {
        close(3);
    } else if (strncmp(option, "--fork", strlen("--fork")) == 0) {
        (fork() == 0 ? play_child : play_parent)();
    } else if (is("--frame-at-exit")) {
        atexit(end_frame);
    } else if (is("--add-pool")) {
        static unsigned char more[4096];
        zone_add_pool(heap, &(zone_pool_config){.base = more, .size = sizeof more});
    } else if (is("--fixed")) {
        static void *owner;
        zone_alloc_request(
            heap, &(zone_request){100, ZONE_TAG_CACHE, &owner, .placement = ZONE_PLACE_FIXED});
    }
    return is("--fail") ? EXIT_FAILURE : EXIT_SUCCESS;
}
