/* The game on a desktop, without a window.
 *
 *     raycaster iwram|ewram|vram|all-ewram [FILE]
 *
 * plays the demo with that memory plan, and writes its raw frames to FILE. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "art.h"
#include "game.h"
#include "memory.h"

/* The console's screen is in video RAM. A whole one here would be recorded as static data. */
static pixel row[SCREEN_WIDTH];
static FILE *film;
static uint32_t frames;

unsigned platform_buttons(void)
{
    return 0;
}

void platform_wait_for_vertical_blank(void)
{
}

void platform_show(const pixel *frame)
{
    for (size_t y = 0; y < SCREEN_HEIGHT; y++) {
        memcpy(row, frame + y * SCREEN_WIDTH, sizeof row);
        if (film && fwrite(row, sizeof row, 1, film) != 1) {
            platform_fail("cannot write a frame");
        }
    }
    frames++;
}

void platform_fail(const char *cause)
{
    fprintf(stderr, "raycaster: %s\n", cause);
    exit(EXIT_FAILURE);
}

static memory_plan plan_named(const char *name)
{
    static const char *const names[PLAN_COUNT] = {PLAN_NAMES};
    for (int plan = 0; plan < PLAN_COUNT; plan++) {
        if (strcmp(name, names[plan]) == 0) {
            return (memory_plan)plan;
        }
    }
    platform_fail("usage: raycaster iwram|ewram|vram|all-ewram [FILE]");
}

int main(int argc, char **argv)
{
    static _Alignas(16) uint8_t iwram[IWRAM_POOL_SIZE];
    static _Alignas(16) uint8_t ewram[EWRAM_POOL_SIZE];
    static _Alignas(16) uint8_t vram[VRAM_POOL_SIZE];
    memory_start(iwram, ewram, vram, plan_named(argc == 2 || argc == 3 ? argv[1] : ""));
    if (argc == 3) {
        film = fopen(argv[2], "wb");
        if (!film) {
            platform_fail("cannot create the file for the frames");
        }
    }
    game_play();
    if (film && fclose(film) != 0) {
        platform_fail("cannot write a frame");
    }
    printf("{\"frames\": %" PRIu32 ", \"loads\": %" PRIu32 "}\n", frames, art_loads());
    return EXIT_SUCCESS;
}
