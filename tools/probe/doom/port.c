#include "probe/doom/port.h"

#include <stdlib.h>
#include <unistd.h>

#include "doom/engine/doomgeneric.h"
#include "doom/engine/symbols.h"
#include "probe/channel.h"
#include "probe/doom/scenario.h"
#include "probe/wrap.h"

enum { KEYS_QUEUED_MAX = 16, FRAMES_BETWEEN_REPORTS = 32 };

static const scenario *script;
static uint32_t frames;
static uint32_t frame_limit;

static struct {
    struct {
        unsigned char key;
        bool pressed;
    } events[KEYS_QUEUED_MAX];
    unsigned queued;
    unsigned taken;
} keyboard;

void port_queue_key(int key, bool pressed)
{
    const unsigned slot = keyboard.queued++ % KEYS_QUEUED_MAX;
    keyboard.events[slot].key = (unsigned char)key;
    keyboard.events[slot].pressed = pressed;
}

uint32_t port_frames(void)
{
    return frames;
}

void port_finish(void)
{
    hook_finish();
    channel_send(WIRE_END, 0, 0);
    channel_flush();
    _exit(EXIT_SUCCESS);
}

WRAP(int, main, int argc, char **argv)
{
    doomgeneric_Create(argc, argv);
    for (;;) {
        doomgeneric_Tick();
    }
}

WRAP(void, DG_Init, void)
{
    singletics = true;
    hook_start();
    script = scenario_choose();
    frame_limit = (uint32_t)strtoul(engine_argument("-frames", "0"), NULL, 10);
}

static uint32_t progress(void)
{
    const uint32_t of_script = (uint32_t)(script->progress() * WIRE_PROGRESS_FULL);
    const uint32_t of_limit =
        frame_limit == 0 ? 0 : (uint32_t)((uint64_t)frames * WIRE_PROGRESS_FULL / frame_limit);
    return of_script > of_limit ? of_script : of_limit;
}

WRAP(void, DG_DrawFrame, void)
{
    hook_end_frame();
    frames++;
    if (frames == frame_limit || script->is_over()) {
        port_finish();
    }
    if (frames % FRAMES_BETWEEN_REPORTS == 0) {
        channel_interject(WIRE_PROGRESS, progress(), NULL);
    }
}

/* The engine asks for keys before each tic, which makes this the script's turn. */
WRAP(int, DG_GetKey, int *pressed, unsigned char *key)
{
    static int scripted_tic = -1;
    if (scripted_tic != gametic) {
        scripted_tic = gametic;
        script->start_tic();
    }
    if (keyboard.taken == keyboard.queued) {
        return false;
    }
    const unsigned slot = keyboard.taken++ % KEYS_QUEUED_MAX;
    *pressed = keyboard.events[slot].pressed;
    *key = keyboard.events[slot].key;
    return true;
}

/* Rounded up, so that each frame is exactly one tic; and never 0, which doomgeneric takes for
 * a clock that has not started. */
WRAP(uint32_t, DG_GetTicksMs, void)
{
    return 1 +
           (uint32_t)(((uint64_t)frames * 1000 + GAME_TICS_PER_SECOND - 1) / GAME_TICS_PER_SECOND);
}

WRAP(void, DG_SleepMs, uint32_t ms)
{
    (void)ms;
}

WRAP(void, DG_SetWindowTitle, const char *title)
{
    (void)title;
}
