/* A doomgeneric port with a virtual clock and scripted keys: one tic a frame, at full speed. */
#include <stdlib.h>
#include <unistd.h>

#include "doom/engine/doomgeneric.h"
#include "doom/engine/symbols.h"
#include "probe/channel.h"
#include "probe/doom/keyboard.h"
#include "probe/doom/observer.h"
#include "probe/doom/scenario.h"
#include "probe/memory.h"
#include "probe/wrap.h"

enum { FRAMES_BETWEEN_REPORTS = 32 };

/* For a port that defines its screen in its platform file. Only the engine knows the size. */
enum { SCREEN_BYTES_MAX = 64 << 20 };
static uint32_t *supplied_screen;
/* NOLINTNEXTLINE(readability-redundant-declaration) */
extern uint32_t *DG_ScreenBuffer __attribute__((weak, alias("supplied_screen")));

static const scenario *script;
static uint32_t frame_limit;

static _Noreturn void finish(void)
{
    observe_finish();
    probe_end();
    _exit(EXIT_SUCCESS);
}

WRAP(int, main, int argc, char **argv)
{
    myargc = argc;
    myargv = argv;
    observe_start();
    supplied_screen = probe_map(SCREEN_BYTES_MAX);
    doomgeneric_Create(argc, argv);
    for (;;) {
        doomgeneric_Tick();
    }
}

WRAP(void, DG_Init, void)
{
    singletics = true;
    script = scenario_choose();
    frame_limit = (uint32_t)strtoul(engine_argument("-frames", "0"), NULL, 10);
}

static uint32_t progress(void)
{
    const uint32_t of_script = (uint32_t)(script->progress() * WIRE_PROGRESS_FULL);
    const uint32_t of_limit =
        frame_limit == 0 ? 0
                         : (uint32_t)((uint64_t)probe_frames() * WIRE_PROGRESS_FULL / frame_limit);
    return of_script > of_limit ? of_script : of_limit;
}

WRAP(void, DG_DrawFrame, void)
{
    observe_end_frame();
    probe_end_frame(gamestate == GAME_IN_LEVEL);
    if (probe_frames() == frame_limit || script->is_over()) {
        finish();
    }
    if (probe_frames() % FRAMES_BETWEEN_REPORTS == 0) {
        probe_interject(WIRE_PROGRESS, progress(), NULL);
    }
}

/* The engine asks for keys before each tic, which makes this the script's turn. */
WRAP(int, DG_GetKey, int *pressed, unsigned char *key)
{
    static int scripted_tic = -1;
    if (scripted_tic != gametic) {
        scripted_tic = gametic;
        if (!script->start_tic()) {
            finish();
        }
    }
    return keyboard_take(pressed, key);
}

/* Rounded up, so that each frame is exactly one tic; and never 0, which doomgeneric takes for
 * a clock that has not started. */
WRAP(uint32_t, DG_GetTicksMs, void)
{
    return 1 + (uint32_t)(((uint64_t)probe_frames() * 1000 + GAME_TICS_PER_SECOND - 1) /
                          GAME_TICS_PER_SECOND);
}

WRAP(void, DG_SleepMs, uint32_t ms)
{
    (void)ms;
}

WRAP(void, DG_SetWindowTitle, const char *title)
{
    (void)title;
}
